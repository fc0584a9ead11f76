#pragma once

#include <array>

#include "framefeed/core/data/matrix.h"
#include "framefeed/kernels/level_planes.h"

// The short cut for a bilinear Warp that only scales and shifts. Rows and columns then have taps of
// their own, so each axis is filtered apart.
namespace framefeed::kernels {

// Whether the map neither turns, shears nor mirrors, and leaves more than half of the width.
bool CanZoom(const Matrix2x3& to_source);

// As Warp::Run.
void Zoom(const Matrix2x3& to_source, const std::array<uint8_t, 3>& fill, const LevelPlanes& from,
          const LevelPlanes& to, const Rect& wanted);

}  // namespace framefeed::kernels
