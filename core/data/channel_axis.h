#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

// How an image lies in an array of two or three axes, where nobody has said so. The channels are
// at the end that has at most four, or else fewer than both sides have pixels. Nothing if neither
// end has.
inline std::optional<Layout> LayoutOfImage(const Shape& shape) {
  if (shape.size() == 2) return Layout::kTHW;
  if (shape.size() != 3) return std::nullopt;
  const auto are_channels = [&](int64_t count, int64_t other_end) {
    return count <= 4 || count < std::min(shape[1], other_end);
  };
  if (are_channels(shape[2], shape[0])) return Layout::kTHWC;
  if (are_channels(shape[0], shape[2])) return Layout::kCTHW;
  return std::nullopt;
}

}  // namespace framefeed::internal
