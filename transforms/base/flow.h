#pragma once

#include "framefeed/core/data/annotation.h"
#include "framefeed/kernels/homography.h"
#include "framefeed/transforms/base/border.h"

// The vectors of optical flow, which turn and stretch with their picture. These functions change
// only the vectors and not their places, and do nothing to masks of any other kind.
namespace framefeed::internal {

void MoveFlow(const Matrix2x3& map, Masks& masks);
// Call it before the pixels move, as a perspective treats each place differently.
void MoveFlow(const kernels::Homography& map, Masks& masks);

// For flow that `border` has just continued around `inner`.
void MirrorFlowAround(const Rect& inner, Border border, Masks& masks);

}  // namespace framefeed::internal
