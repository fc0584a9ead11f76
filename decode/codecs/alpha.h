#pragma once

#include <cstdint>

#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

// A colour level once its alpha has been dealt with.
inline uint8_t Flatten(int level, int alpha, ImageOptions::Alpha rule) {
  if (rule == ImageOptions::Alpha::kDrop) return static_cast<uint8_t>(level);
  return static_cast<uint8_t>((level * alpha + 255 * (255 - alpha) + 127) / 255);
}

}  // namespace framefeed::internal
