#pragma once

#include <vector>

#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/window_view.h"

// Short cuts for what operations and masks give: upright planes of 8-bit levels.
namespace framefeed::kernels {

// Whether the recipe resizes nothing, so that ConvertPlanes can carry it out.
bool CanConvertPlanes(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved);
void ConvertPlanes(const ImageFormat& format, const PixelRecipe& recipe, const Planes& planes,
                   const WindowView& output);

// Resizes one plane with a nearest filter, as masks need it.
class NearestCopier {
 public:
  static bool Handles(const ImageFormat& format, const PixelRecipe& recipe);

  NearestCopier(const ImageFormat& format, const PixelRecipe& recipe);

  void Run(const Plane& plane, const WindowView& output) const;

  // Sixteen outputs whose inputs lie among sixteen neighbours, so that one shuffle makes them.
  struct Block {
    int first_input;
    uint8_t offsets[16];
  };

  struct State {
    std::vector<int> rows;  // The input of each output, as is the next.
    std::vector<int> columns;
    std::vector<Block> blocks;  // For as many columns from the left as they can serve.
  };

 private:
  State state_;
};

}  // namespace framefeed::kernels
