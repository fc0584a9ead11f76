#pragma once

#include <vector>

#include "framefeed/kernels/image_view.h"

namespace framefeed::kernels {

// A resampling of one axis. Output i is the weighted sum of `count[i]` inputs from `first[i]` on.
struct Taps {
  int outputs() const { return static_cast<int>(first.size()); }
  const float* WeightsOf(int i) const { return &weights[static_cast<size_t>(i) * max_count]; }

  std::vector<int> first;
  std::vector<int> count;
  std::vector<float> weights;  // `max_count` per output.
  int max_count = 0;
};

// From a component's stored samples to the recipe's window, along the stored x and y axes. These
// hold the whole geometry: orientation, crops, resize, flip and the chroma's upsampling. Only the
// swap of axes is left to the caller.
struct PlaneTaps {
  Taps x;
  Taps y;
};

PlaneTaps MakeTaps(const ImageFormat& format, const PixelRecipe& recipe, bool chroma);

}  // namespace framefeed::kernels
