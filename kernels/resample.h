#pragma once

#include <array>
#include <vector>

#include "framefeed/kernels/aligned_floats.h"
#include "framefeed/kernels/column_filter.h"
#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/taps.h"
#include "framefeed/kernels/window_view.h"

namespace framefeed::kernels {

// The general SIMD path. For each output row it filters the source rows vertically, then
// horizontally, then converts and stores, so that everything between stays in the first-level
// cache.
class Resampler {
 public:
  Resampler(const ImageFormat& format, const PixelRecipe& recipe);

  // Writes the recipe's window, with the stored picture's axes.
  void Run(const Planes& planes, const WindowView& output);

  struct Component {
    Taps rows;
    ColumnFilter columns;
  };

  struct State {
    // The second and third components share their tables, and without subsampling all do.
    const Component& component(int c) const {
      return c == 0 ? components.front() : components.back();
    }

    ImageFormat format;
    PixelRecipe recipe;
    int width = 0;
    std::vector<Component> components;
    AlignedFloats packed_row;
    std::array<AlignedFloats, 3> source_rows;
    std::array<AlignedFloats, 3> output_rows;
  };

 private:
  State state_;
};

}  // namespace framefeed::kernels
