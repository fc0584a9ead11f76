#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "google/protobuf/any.pb.h"

// Maps the flat YAML and JSON form of a config to its messages. Keys and enum values take any
// letter case, and a scalar stands for a list of one. Errors give the line and the path of keys.
namespace framefeed::internal {

absl::Status MessageFromYaml(std::string_view yaml, google::protobuf::Message& message);

// Reads {name: X, ...}. A list of transforms becomes a Compose.
absl::Status ComponentFromYaml(std::string_view kind, std::string_view yaml,
                               google::protobuf::Any& any);

// A document without a schema, with its aliases and merge keys expanded.
absl::StatusOr<std::string> YamlToJson(std::string_view yaml);

// Sets the given keys and checks no rules.
absl::Status ApplyOverrides(std::string_view yaml, google::protobuf::Message& message);

}  // namespace framefeed::internal
