#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// The names in a file of classes, in the order of their labels. It is a name on each line, with or
// without its number; a JSON array; or a JSON object from names to numbers, or from numbers to
// names.
absl::StatusOr<std::vector<std::string>> ParseClassNames(std::string_view text);

}  // namespace framefeed::internal
