#pragma once

#include "framefeed/kernels/level_planes.h"

// Conversions between RGB and hue, saturation and value in 8 bits, which round as OpenCV's do. Both
// work in place on the rows that `wanted` touches, and require three channels.
namespace framefeed::kernels {

// A hue counts in steps of two degrees, so this is the full circle.
inline constexpr int kHueSteps = 180;

void RgbToHsv(const LevelPlanes& frame, const Rect& wanted);

// Results are rounded down. Requires hues of at most kHueSteps.
void HsvToRgb(const LevelPlanes& frame, const Rect& wanted);

}  // namespace framefeed::kernels
