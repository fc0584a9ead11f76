#pragma once

#include "framefeed/kernels/homography.h"
#include "framefeed/transforms/geometry.h"

namespace framefeed::internal {

// Whether a picture of this size stays in one piece, and is not mirrored.
bool KeepsWhole(const kernels::Homography& map, Size size);

// As Geometry::Warp, for a map that keeps the picture whole. No Matrix2x3 can tell such a move, so
// the picture's becomes NaN.
absl::Status WarpInPerspective(const kernels::Homography& map, Filter filter,
                               const ChannelValues& fill, Geometry& geometry);

}  // namespace framefeed::internal
