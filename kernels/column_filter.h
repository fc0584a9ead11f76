#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/kernels/aligned_floats.h"
#include "framefeed/kernels/taps.h"

namespace framefeed::kernels {

// The horizontal pass of a resampling, for one row of floats at a time. It picks the fastest of
// several layouts for its taps and the CPU. All layouts round alike: sum j takes the taps j, j + 4
// and so on in turn, and the result is (sum 0 + sum 2) + (sum 1 + sum 3).
class ColumnFilter {
 public:
  // Unless `is_finite`, rows may hold infinities and NaNs. Those spread through a weight of 0, so
  // every CPU must then use the same layout.
  ColumnFilter(const Taps& taps, bool is_finite);

  // The span of source columns that is read.
  int first_column() const { return first_column_; }
  int columns() const { return columns_; }

  // Rows of the sizes that Run needs. Whole vectors reach past the end, where they must find zeros.
  AlignedFloats MakeInput() const { return AlignedFloats(columns_ + tables_.taps + kOverhang); }
  AlignedFloats MakeOutput() const { return AlignedFloats(tables_.outputs); }

  // `input` starts with the first column. Returns `output`, or `input` if the filter only copies.
  const float* Run(const float* input, float* output) const {
    if (tables_.filter == nullptr) return input;
    tables_.filter(tables_, input, output);
    return output;
  }

  struct Tables {
    void (*filter)(const Tables& tables, const float* input, float* output) = nullptr;
    int outputs = 0;
    int taps = 0;  // For each output, with those of weight 0 that the layout adds.
    // Each output's first input, padded to whole vectors. It counts from the first column, or from
    // the output's window in a layout that has windows.
    std::vector<int32_t> starts;
    std::vector<int32_t> windows;  // Where each starts, from the first column.
    AlignedFloats weights;
  };

 private:
  static constexpr int kOverhang = 2 * AlignedFloats::kPerLine;

  int first_column_;
  int columns_ = 0;
  Tables tables_;
};

}  // namespace framefeed::kernels
