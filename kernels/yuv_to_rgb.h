#pragma once

#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/window_view.h"

// The SIMD path for plain decoding: 8-bit 4:2:0 or 4:2:2 to interleaved uint8 RGB at the same
// size, in 16-bit arithmetic.
namespace framefeed::kernels {

bool CanConvertDirectly(const ImageFormat& format, const PixelRecipe& recipe);

// Converts a rectangle of the stored picture. Requires CanConvertDirectly and an interleaved
// output.
void ConvertDirectly(const ImageFormat& format, const Rect& source, const Planes& planes,
                     const WindowView& output);

}  // namespace framefeed::kernels
