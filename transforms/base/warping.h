#pragma once

#include <span>

#include "absl/status/status.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/kernels/homography.h"

// Moves of a picture that no recipe can express. They are deferred all the same.
namespace framefeed::internal {

// Fails for a picture that is not plain 8-bit grey or RGB, as operations on levels need it.
absl::Status CheckIsInLevels(const Picture& picture);

// Requires a map that can be inverted. The picture keeps its size and its type.
void WarpPicture(Picture& picture, const Matrix2x3& map, Filter filter, const ChannelValues& fill);
// A perspective makes the picture's matrix NaN.
void WarpPicture(Picture& picture, const kernels::Homography& map, Filter filter,
                 const ChannelValues& fill);

// Swaps top and bottom, and returns that map.
Matrix2x3 TurnOver(Picture& picture);

// Anticlockwise as a picture is seen, around its top left corner.
Matrix2x3 Rotation(double degrees);

// The same map with another fixed point: `centre`, which is x and y, or else the picture's middle.
Matrix2x3 Centred(const Matrix2x3& map, Size size, std::span<const double> centre = {});

}  // namespace framefeed::internal
