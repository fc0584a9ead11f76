#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::kernels {

enum class SampleType { kUint8, kUint16, kFloat32 };

// From the stored picture to the upright one: swap the axes, then mirror.
struct Orientation {
  bool transpose = false;
  bool mirror_x = false;
  bool mirror_y = false;

  Size Apply(Size stored) const { return transpose ? Size{stored.width, stored.height} : stored; }
  bool operator==(const Orientation&) const = default;
};

// Output channel c is the sum over k of gain[c][k] * component k, plus offset[c].
struct ColorMatrix {
  // To RGB levels from 0 to 255, given the luma weights of red and blue.
  static ColorMatrix FromYuv(double kr, double kb, int bits, bool full_range);
  static ColorMatrix SwapRedAndBlue() { return {.gain = {{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}}}; }

  std::array<ChannelValues, 3> gain = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  ChannelValues offset = {0, 0, 0};

  bool operator==(const ColorMatrix&) const = default;
};

// How the second and third components are sampled along one axis.
struct ChromaAxis {
  int shift = 0;     // One sample per 2^shift pixels.
  float origin = 0;  // Where the first sample lies, in pixels from the first pixel's centre.

  int SampleCount(int pixels) const { return (pixels + (1 << shift) - 1) >> shift; }
  bool operator==(const ChromaAxis&) const = default;
};

// How a stored picture was shrunk from the one that recipes count in. The edges of a recipe's crop
// then fall between the stored pixels. All of it is along the stored axes.
struct Reduction {
  Size full;
  double scale_x = 1;  // Stored pixels for each full one.
  double scale_y = 1;
  // It was made by kAntialiasLinear, whose blur a second resize then need not add again.
  bool is_blurred = false;

  bool operator==(const Reduction&) const = default;
};

// Everything about a stored picture except where it is.
struct ImageFormat {
  // The size that recipes count in, along the stored axes.
  Size full_size() const { return reduction ? reduction->full : size; }

  Size size;
  SampleType type = SampleType::kUint8;
  int channels = 3;     // 1 or 3, both in and out.
  bool packed = false;  // The three components are interleaved in the first plane.
  ChromaAxis chroma_x;
  ChromaAxis chroma_y;
  ColorMatrix color;  // Its result is clamped to [0, 255] unless the samples are floats.
  Orientation orientation;
  std::optional<Reduction> reduction = {};

  bool operator==(const ImageFormat&) const = default;
};

struct Plane {
  const std::byte* data = nullptr;
  int64_t stride = 0;  // In bytes.

  template <typename T>
  const T* Row(int y) const {
    return reinterpret_cast<const T*>(data + y * stride);
  }
};

using Planes = std::array<Plane, 3>;

}  // namespace framefeed::kernels
