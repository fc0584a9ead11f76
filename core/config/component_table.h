#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "google/protobuf/any.pb.h"

namespace framefeed::internal {

// Sorted. The names for general use come first, under an empty library.
std::map<std::string, std::vector<std::string>> NamesByLibrary(std::string_view kind);

// The error suggests the nearest name.
absl::StatusOr<Registration> FindRegistration(std::string_view kind, std::string_view name);

struct Component {
  Registration registration;
  std::unique_ptr<google::protobuf::Message> options;
};

// The type URL's prefix carries the name, since several names may share a message.
void Pack(const Component& component, google::protobuf::Any& any);
absl::StatusOr<Component> Unpack(std::string_view kind, const google::protobuf::Any& any);

// "; did you mean 'x'?" if one of `valid` is close to `word`, else a list of them.
std::string Suggest(std::string_view word, std::span<const std::string> valid);

}  // namespace framefeed::internal
