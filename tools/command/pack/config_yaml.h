#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"

namespace framefeed::command {

// The YAML that ParseConfig reads as this config. It has only the keys that are set.
absl::StatusOr<std::string> YamlOf(const google::protobuf::Message& config);

}  // namespace framefeed::command
