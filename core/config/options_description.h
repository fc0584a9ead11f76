#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/config/registry.h"

namespace google::protobuf {
class FieldDescriptor;
}  // namespace google::protobuf

namespace framefeed {

inline constexpr std::string_view kComponentKinds[] = {"dataset", "sampler", "order", "transform",
                                                       "batch transform"};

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
    std::vector<std::string> default_items;  // The default, or each item of a list's, as YAML.
    std::vector<std::string> choices;        // Those of an enum.
    const google::protobuf::FieldDescriptor* field = nullptr;

    // A name such as an alias may give a default to a key that its message requires.
    bool must_be_given() const { return required && default_items.empty(); }
  };

  std::string message;
  std::vector<std::string> comment;
  std::vector<Key> keys;
};

// Whether a single value can stand for the key's list.
bool TakesOneValue(const OptionsDescription::Key& key);

// Whether the key's list may be written as a map of texts.
bool TakesMap(const OptionsDescription::Key& key);

// Values that are set count as the defaults.
OptionsDescription DescribeOptions(const google::protobuf::Message& defaults);

// For a key that holds a message which is no component. A message without a comment gets the key's.
OptionsDescription DescribeNested(const OptionsDescription::Key& key);

// For a registered dataset, sampler or transform, with the defaults that go with that name.
absl::StatusOr<OptionsDescription> DescribeComponent(std::string_view name);

}  // namespace framefeed
