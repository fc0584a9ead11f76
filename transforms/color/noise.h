#pragma once

#include <cstdint>
#include <span>

#include "framefeed/core/random.h"

namespace framefeed::internal {

// Floats are standard normal, in 4096 equally likely steps, and levels are uniform.
void FillWithNoise(std::span<float> values, Random& random);
void FillWithNoise(std::span<uint8_t> values, Random& random);

}  // namespace framefeed::internal
