#pragma once

#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/level_planes.h"

namespace framefeed::kernels {

// Applies a matrix in place, to the rows that `wanted` touches. Results are clamped and rounded
// down. Requires three channels.
void MixChannels(const ColorMatrix& matrix, const LevelPlanes& frame, const Rect& wanted);

// The same for turning the hue by a part of the full circle, but rounded to the nearest.
void TurnHue(double turn, const LevelPlanes& frame, const Rect& wanted);

}  // namespace framefeed::kernels
