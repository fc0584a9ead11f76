#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// The texts that the shell and WebDataset make of braces, in their order. Braces hold a list such
// as {a,b}, whose items may have braces too, or a range such as {000..127}, {9..0..3} or {a..f}.
// Any other pair of braces is text, as is a brace or a comma after a backslash. It fails for a
// brace that is never closed, and for more than limits::kShards texts.
absl::StatusOr<std::vector<std::string>> ExpandBraces(std::string_view pattern);

// Whether ExpandBraces finds a list, a range or a backslash to work on.
bool HasBraceSyntax(std::string_view pattern);

}  // namespace framefeed::internal
