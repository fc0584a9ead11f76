#pragma once

#include <array>
#include <charconv>
#include <string>

namespace framefeed::command {

// The fewest digits that read back as the same float or double. A whole number keeps a fraction,
// so that JSON and YAML do not take it for an integer.
template <typename Real>
std::string ExactText(Real number) {
  std::array<char, 32> digits = {};
  std::string text(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  if (text.find_first_not_of("-0123456789") == std::string::npos) text += ".0";
  return text;
}

}  // namespace framefeed::command
