#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/config/registry.h"

namespace framefeed {

struct ComponentGroup {
  std::string title;  // Such as "samplers" or "transforms for scepter's configs".
  std::vector<std::string> names;
};

// All linked components, as lists and the reference page show them.
std::vector<ComponentGroup> ComponentGroups();

// What an options message says about itself. Comments are lists of lines.
struct OptionsDescription {
  struct Key {
    std::string name;
    std::vector<std::string> comment;
    std::string type;
    std::string default_value;  // As YAML; empty if there is none.
    std::string example;
    bool required = false;
    bool shown = false;
    // Its default depends on evaluation or, where it has an example too, on the process.
    bool means_more_if_given = false;
  };

  std::string message;
  std::vector<std::string> comment;
  std::vector<Key> keys;
};

// Values that are set count as the defaults.
OptionsDescription DescribeOptions(const google::protobuf::Message& defaults);

// For a registered dataset, sampler or transform, with the defaults that go with that name.
absl::StatusOr<OptionsDescription> DescribeComponent(std::string_view name);

}  // namespace framefeed
