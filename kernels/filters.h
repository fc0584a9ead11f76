#pragma once

#include <vector>

#include "framefeed/kernels/level_planes.h"

// Each writes the rows of `to` that `wanted` touches. Both frames must have one shape.
namespace framefeed::kernels {

inline constexpr int kLargestBlurRadius = 127;
inline constexpr int kMostSharpness = 63;

// The weights along each axis, from the centre outwards. They must not be negative, and are scaled
// so that the whole filter sums to 1.
struct BlurWeights {
  std::vector<double> across;
  std::vector<double> down;
};

// The frame is mirrored at its edges.
void Blur(const BlurWeights& weights, const LevelPlanes& from, const LevelPlanes& to,
          const Rect& wanted);

// Moves each level away from its smoothed value by `factor`, as Pillow's Sharpness does. The
// outermost pixels stay.
void Sharpen(double factor, const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted);

}  // namespace framefeed::kernels
