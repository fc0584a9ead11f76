#pragma once

#include <array>

#include "framefeed/kernels/homography.h"
#include "framefeed/kernels/level_planes.h"

namespace framefeed::kernels {

// An affine or perspective move within a frame, as Pillow's `transform` makes it. Taps stop at the
// frame's edges, nothing is antialiased, and the cubic is Keys' with a = -1.
struct Warp {
  enum class Taps { kOne, kTwo, kFour };

  // A rectangle that holds every pixel which is read for `wanted`. It is never empty.
  Rect Reads(const Rect& wanted, Size size) const;
  // Writes `wanted` of `to`, which must have the shape of `from`.
  void Run(const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted) const;

  Matrix2x3 to_source;  // Its numbers must be within the range of floats.
  Taps taps = Taps::kOne;
  std::array<uint8_t, 3> fill = {};  // For pixels whose centres come from outside the frame.
  Divisor divisor = {};              // Of what `to_source` gives.
};

}  // namespace framefeed::kernels
