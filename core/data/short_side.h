#pragma once

#include <algorithm>
#include <cstdint>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

// The same shape with this short side, the long one truncated. Where that would exceed `max_side`,
// the short one is lowered.
inline absl::StatusOr<Size> WithShortSide(Size size, int64_t short_side,
                                          int64_t max_side = INT64_MAX) {
  const auto [height, width] = size;
  int64_t long_side = short_side * std::max(height, width) / std::min(height, width);
  if (long_side > max_side) {
    short_side = std::max<int64_t>(max_side * short_side / long_side, 1);
    long_side = max_side;
  }
  const int64_t new_height = height > width ? long_side : short_side;
  const int64_t new_width = height > width ? short_side : long_side;
  FF_RETURN_IF_ERROR(CheckFrameSize(new_height, new_width));
  return Size{static_cast<int>(new_height), static_cast<int>(new_width)};
}

}  // namespace framefeed::internal
