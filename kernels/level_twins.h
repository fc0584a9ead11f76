#pragma once

#include "framefeed/kernels/color_mix.h"
#include "framefeed/kernels/filters.h"
#include "framefeed/kernels/level_table.h"
#include "framefeed/kernels/warp.h"

// What the kernels on levels compute for whole frames, one pixel at a time in double precision. For
// tests and benchmarks.
namespace framefeed::kernels {

void LookUpScalar(const LevelTable& table, std::span<uint8_t> levels);
LevelSummary SummarizeScalar(std::span<const uint8_t> levels);
void MixChannelsScalar(const ColorMatrix& matrix, const LevelPlanes& frame);
void BlurScalar(const BlurWeights& weights, const LevelPlanes& from, const LevelPlanes& to);
void SharpenScalar(double factor, const LevelPlanes& from, const LevelPlanes& to);
void WarpScalar(const Warp& warp, const LevelPlanes& from, const LevelPlanes& to);
void CrossFadeScalar(double share, std::span<float> first, std::span<float> second);

}  // namespace framefeed::kernels
