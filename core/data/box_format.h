#pragma once

#include <array>

namespace framefeed {

// What the four numbers of a box mean.
struct BoxFormat {
  enum class Kind { kCorners, kCornerAndSize, kCentreAndSize };
  using Box = std::array<float, 4>;

  // Corners are x1, y1, x2 and y2 in pixels.
  Box FromCorners(const Box& corners) const {
    const auto [left, top, right, bottom] = corners;
    Box box = corners;
    if (kind == Kind::kCornerAndSize) box = {left, top, right - left, bottom - top};
    if (kind == Kind::kCentreAndSize)
      box = {(left + right) / 2, (top + bottom) / 2, right - left, bottom - top};
    return {box[0] / unit_x, box[1] / unit_y, box[2] / unit_x, box[3] / unit_y};
  }

  Box ToCorners(const Box& box) const {
    const Box pixels = {box[0] * unit_x, box[1] * unit_y, box[2] * unit_x, box[3] * unit_y};
    if (kind == Kind::kCorners) return pixels;
    const auto [x, y, width, height] = pixels;
    if (kind == Kind::kCornerAndSize) return {x, y, x + width, y + height};
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  bool operator==(const BoxFormat&) const = default;

  Kind kind = Kind::kCorners;
  float unit_x = 1;  // In pixels, as is the next.
  float unit_y = 1;
};

}  // namespace framefeed
