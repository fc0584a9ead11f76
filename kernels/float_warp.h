#pragma once

#include <span>

#include "framefeed/kernels/warp.h"

namespace framefeed::kernels {

// Makes the move of `warp` on dense planes of floats, one for each value of `fill`, which takes the
// place of the warp's own. A NaN reaches only the outputs that it has a weight in.
void WarpFloats(const Warp& warp, Size size, std::span<const float> fill, const float* from,
                float* to);

}  // namespace framefeed::kernels
