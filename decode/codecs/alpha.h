#pragma once

#include <cstdint>

#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

// A colour level once its alpha has been dealt with.
inline uint8_t Flatten(int level, int alpha, ImageOptions::Alpha rule) {
  if (rule == ImageOptions::Alpha::kDrop) return static_cast<uint8_t>(level);
  return static_cast<uint8_t>((level * alpha + 255 * (255 - alpha) + 127) / 255);
}

// The same for 16 bits.
inline uint16_t FlattenDeep(int64_t level, int64_t alpha, ImageOptions::Alpha rule) {
  if (rule == ImageOptions::Alpha::kDrop) return static_cast<uint16_t>(level);
  return static_cast<uint16_t>((level * alpha + 65535 * (65535 - alpha) + 32767) / 65535);
}

}  // namespace framefeed::internal
