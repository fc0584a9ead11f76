#pragma once

#include <cstdint>
#include <span>

namespace framefeed::kernels {

// Normally distributed noise. A value's noise depends only on the key, its place and the number of
// values, and so not on the width of the CPU's vectors.
struct NormalNoise {
  // These two are on the scale from 0 to 1, also for levels. They must lie within 10,000 of 0.
  float mean = 0;
  float sigma = 1;
  // Whether results are clamped to that scale. Otherwise levels wrap around.
  bool clip = false;
  uint64_t key = 0;
};

// The noise that levels get is first rounded towards zero, as in torchvision.
void AddNoise(const NormalNoise& noise, std::span<uint8_t> values);
void AddNoise(const NormalNoise& noise, std::span<float> values);

}  // namespace framefeed::kernels
