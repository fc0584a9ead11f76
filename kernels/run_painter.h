#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/kernels/mask_runs.h"

namespace framefeed::kernels {

// Draws masks at their final size straight from their runs. Work is spent only on the outline:
// each output row is a copy of the one before, changed where a run starts or ends.
class RunPainter {
 public:
  // Whether a recipe only crops, flips, pads with 0 and resizes with a nearest filter.
  static bool Handles(const PixelRecipe& recipe);

  RunPainter(Size mask_size, const PixelRecipe& recipe);

  // Fills the recipe's canvas with 0 and 1.
  void Paint(const Runs& runs, uint8_t* canvas) const;

 private:
  struct Span {
    int begin = 0;
    int end = 0;
  };

  Size mask_size_;
  Size canvas_;
  std::vector<Span> columns_;    // The canvas columns that show each mask column.
  std::vector<int> first_rows_;  // The first canvas row that shows this mask row or a later one.
};

}  // namespace framefeed::kernels
