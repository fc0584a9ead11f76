#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace framefeed::internal {

// The items of a cell that holds a list as Python, NumPy or JSON writes it, such as ['cat', 'dog']
// or [3 5]. Nothing for any other cell.
std::optional<std::vector<std::string>> ItemsOfListCell(std::string_view cell);

}  // namespace framefeed::internal
