#pragma once

#include <cstdint>
#include <span>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::kernels {

// A frame of uint8 levels, with one dense plane after another.
struct LevelPlanes {
  int64_t area() const { return int64_t{size.height} * size.width; }
  uint8_t* Row(int channel, int y) const {
    return data + channel * area() + int64_t{y} * size.width;
  }
  // The whole rows that a rectangle touches.
  std::span<uint8_t> Rows(int channel, const Rect& rect) const {
    return {Row(channel, rect.top), static_cast<size_t>(rect.height) * size.width};
  }
  std::span<uint8_t> Channel(int channel) const {
    return {Row(channel, 0), static_cast<size_t>(area())};
  }

  uint8_t* data = nullptr;
  Size size;
  int channels = 3;  // 1 or 3.
};

// The place inside `length` that a place outside it shows, where a picture is continued by its
// mirror images.
inline int64_t Mirrored(int64_t place, int64_t length, bool repeats_edge = false) {
  if (place >= 0 && place < length) return place;
  if (length == 1) return 0;
  const int64_t repeated = repeats_edge ? 1 : 0;
  const int64_t period = 2 * (length - 1 + repeated);
  place = (place % period + period) % period;
  return place < length ? place : period - place - repeated;
}

}  // namespace framefeed::kernels
