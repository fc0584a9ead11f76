#pragma once

#include "framefeed/core/data/tensor.h"

namespace framefeed::kernels {

// Gives each of two tensors `share` of the other in place of its own, rounded to the nearest. They
// must be on the CPU, and have one size and one of the types that pictures have.
void CrossFade(float share, const Tensor& first, const Tensor& second);

}  // namespace framefeed::kernels
