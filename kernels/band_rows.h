#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "framefeed/core/data/tensor.h"

// The steps that BandRenderer takes on rows. Each may read and write a whole cache line beyond the
// end of a row of floats or of places, but never beyond the samples of a picture or an output.
namespace framefeed::kernels {

// The weighted sum of `width` samples from each of several rows, which are `stride` bytes apart.
// A row of weight 0 is not read. Returns whether all the sums are finite.
bool SumRows(DType dtype, const std::byte* top, int64_t stride, std::span<const float> weights,
             int width, float* sums);

// Output i becomes `row[places[i]]`.
void PickFromRow(const float* row, const int32_t* places, int count, float* picked);

// How floats become output values: they are clamped if `low < high`, then scaled and shifted.
struct ValueMap {
  float low = 0;
  float high = 0;
  float scale = 1;
  float bias = 0;
};

// Writes `count` values of a picture's type or of 16-bit floats. Integers are rounded and saturate.
void StoreRow(const float* row, int count, const ValueMap& map, DType dtype, std::byte* output);

}  // namespace framefeed::kernels
