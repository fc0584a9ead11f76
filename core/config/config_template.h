#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/config/options_description.h"

namespace framefeed {

// Valid YAML with every key of a message, each under its comment and at its default. Required keys
// show an example; other keys without a default are commented out.
std::string ConfigTemplate(const google::protobuf::Message& defaults);

// The same for a registered dataset, sampler or transform.
absl::StatusOr<std::string> ComponentTemplate(std::string_view name);

// The first sentence of the comment on a component's options.
absl::StatusOr<std::string> ComponentSummary(std::string_view name);

// docs/reference.md: a table of keys for the loader and for each linked component.
absl::StatusOr<std::string> ReferencePage(const google::protobuf::Message& loader_defaults);

}  // namespace framefeed
