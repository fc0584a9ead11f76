#pragma once

#include "framefeed/kernels/hsv.h"
#include "framefeed/kernels/luma.h"
#include "framefeed/kernels/normal_noise.h"

// What the kernels for HSV, grey and noise compute for whole frames, one value at a time. For tests
// and benchmarks.
namespace framefeed::kernels {

void RgbToHsvScalar(const LevelPlanes& frame);
void HsvToRgbScalar(const LevelPlanes& frame);
void LumaScalar(std::span<const uint8_t> rgb, std::span<uint8_t> grey);
void LumaScalar(std::array<float, 3> weights, std::span<const float> rgb, std::span<float> grey);
void AddNoiseScalar(const NormalNoise& noise, std::span<uint8_t> values);
void AddNoiseScalar(const NormalNoise& noise, std::span<float> values);

}  // namespace framefeed::kernels
