#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/config/options_description.h"

namespace framefeed {

// A JSON Schema (draft 7) of the configs that the linked components allow. It has each key's type,
// bounds, default and help. Rules that relate two values are left to the parser.
absl::StatusOr<std::string> JsonSchema(const google::protobuf::Message& loader_defaults);

}  // namespace framefeed
