#pragma once

#include <algorithm>
#include <cstdint>

#include "framefeed/decode/codecs/alpha.h"

namespace framefeed::internal {

// What a library has decoded a whole picture into: RGB or RGBA, with 8 bits each.
struct InterleavedPixels {
  const uint8_t* data;
  int64_t stride;
  int channels;
};

// Writes the request's region of the pixels as an ImageDecoder gives it.
inline void CopyRegion(const InterleavedPixels& from, const ImageRequest& request, uint8_t* rgb) {
  const auto [top, left, height, width] = request.region;
  for (int64_t y = top; y < top + height; ++y) {
    const uint8_t* pixel = from.data + y * from.stride + int64_t{left} * from.channels;
    uint8_t* to = rgb + 3 * (y * request.size.width + left);
    if (from.channels == 3) std::copy_n(pixel, 3 * width, to);
    for (int x = 0; from.channels == 4 && x < width; ++x, pixel += 4) {
      for (int c = 0; c < 3; ++c) *to++ = Flatten(pixel[c], pixel[3], request.options.alpha);
    }
  }
}

}  // namespace framefeed::internal
