#pragma once

#include <cmath>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/transforms/geometry.h"

namespace framefeed::internal {

// Makes views of the four corners and the middle, `rounds` times over.
inline absl::Status CropCornersAndMiddle(Geometry& geometry, Size size, int rounds = 1) {
  const int bottom = geometry.size().height - size.height;
  const int right = geometry.size().width - size.width;
  if (bottom < 0 || right < 0) {
    return InvalidArgument("a crop of ", size.width, "x", size.height, " does not fit the ",
                           geometry.size().width, "x", geometry.size().height,
                           " picture; resize it first");
  }
  const auto half = [](int room) { return static_cast<int>(std::lrint(room / 2.0)); };
  const auto at = [&](int top, int left) { return Rect{top, left, size.height, size.width}; };
  std::vector<Rect> crops;
  for (int round = 0; round < rounds; ++round) {
    crops.insert(crops.end(), {at(0, 0), at(0, right), at(bottom, 0), at(bottom, right),
                               at(half(bottom), half(right))});
  }
  return geometry.Crop(crops);
}

}  // namespace framefeed::internal
