#pragma once

#include <string>
#include <string_view>

namespace framefeed::internal {

// Unicode's composed form, in which the two ways to write a letter such as é are one. Text that is
// not UTF-8 stays as it is.
std::string Composed(std::string_view text);

}  // namespace framefeed::internal
