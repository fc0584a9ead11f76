#pragma once

#include <vector>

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

  // One component's tables, arranged for vector loads.
  struct Component {
    Taps rows;
    int first_column = 0;  // The span of source columns that is read.
    int columns = 0;
    bool copies = false;      // Output column i is source column first_column + i.
    int quads = 0;            // Taps per output column, in fours.
    std::vector<int> starts;  // From first_column; padded to whole groups of eight outputs.
    // By group, then quad, then output within the group in the order 0, 4, 1, 5, 2, 6, 3, 7.
    std::vector<float> weights;
  };

  struct State {
    ImageFormat format;
    PixelRecipe recipe;
    int width = 0;
    Component luma;
    Component chroma;
    std::vector<float> packed_row;
    std::array<std::vector<float>, 3> source_rows;
    std::array<std::vector<float>, 3> output_rows;
  };

 private:
  State state_;
};

}  // namespace framefeed::kernels
