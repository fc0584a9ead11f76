#pragma once

#include <array>
#include <cstdint>
#include <optional>

// The colours that PASCAL VOC and DAVIS give their labels.

namespace framefeed::internal {

using VocColor = std::array<uint8_t, 3>;

// An index's bits go to red, green and blue in turn, each from its top bit down.
inline VocColor VocColorOf(int index) {
  VocColor color = {};
  for (int bit = 0; bit < 8; ++bit) color[bit % 3] |= (index >> bit & 1) << (7 - bit / 3);
  return color;
}

inline std::optional<uint8_t> VocIndexOf(const VocColor& color) {
  int index = 0;
  for (int bit = 0; bit < 8; ++bit) index |= (color[bit % 3] >> (7 - bit / 3) & 1) << bit;
  return VocColorOf(index) == color ? std::optional<uint8_t>(index) : std::nullopt;
}

}  // namespace framefeed::internal
