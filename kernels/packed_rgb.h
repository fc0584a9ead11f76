#pragma once

#include <vector>

#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/taps.h"
#include "framefeed/kernels/window_view.h"

namespace framefeed::kernels {

// Short cuts for what image decoders give: upright, packed 8-bit RGB.

// Whether the recipe resizes nothing, so that ConvertPacked can carry it out.
bool CanConvertPacked(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved);
void ConvertPacked(const ImageFormat& format, const PixelRecipe& recipe, const Plane& plane,
                   const WindowView& output);

// Bilinear enlargement to planar floats. It widens each source row once and blends pairs of those,
// where the general path would filter every output row horizontally.
class Enlarger {
 public:
  static bool Handles(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved);

  Enlarger(const ImageFormat& format, const PixelRecipe& recipe);

  void Run(const Plane& plane, const WindowView& output);

  struct State {
    PixelRecipe recipe;
    bool swaps = false;
    Taps rows;
    // For each output column, padded to whole vectors: the source column on its left, counted from
    // the source window's, and the weight of the one on its right.
    std::vector<int32_t> left;
    std::vector<float> right_weight;
    std::vector<float> source_row;  // Three planes.
    std::vector<float> wide_rows;   // Three planes each for an even and an odd source row.
  };

 private:
  State state_;
};

}  // namespace framefeed::kernels
