#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

struct Size {
  int height = 0;
  int width = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  int top = 0;
  int left = 0;
  int height = 0;
  int width = 0;

  Size size() const { return {height, width}; }
  bool operator==(const Rect&) const = default;
};

// Fails unless both sides are positive and within the limits on a frame.
absl::Status CheckFrameSize(int64_t height, int64_t width);

enum class Filter {
  kNearest,          // Source index floor(d * source / destination).
  kLinear,           // Two taps, whatever the scale.
  kCubic,            // Four taps of Keys' cubic with a = -0.75.
  kAntialiasLinear,  // A triangle, widened when shrinking.
  kAntialiasCubic,   // Keys' cubic with a = -0.5, widened when shrinking.
  kNearestOpenCv,    // As kNearest, but rounded as OpenCV does instead of as torch does.
  kNearestPillow,    // The source pixel under the destination pixel's centre.
};

inline bool IsNearest(Filter filter) {
  return filter == Filter::kNearest || filter == Filter::kNearestOpenCv ||
         filter == Filter::kNearestPillow;
}

using ChannelValues = std::array<float, 3>;

// What to make of an upright frame. The steps apply in the order of the members.
struct PixelRecipe {
  // Leaves a frame of this size and type as it is.
  static PixelRecipe Identity(Size size, DType dtype);

  bool resizes() const { return resized != source.size(); }
  bool pads() const { return canvas != window.size(); }
  bool operator==(const PixelRecipe&) const = default;

  Rect source;  // Filter taps stop at its edges.
  Size resized;
  Filter filter = Filter::kAntialiasLinear;
  Rect window;  // Of the resized picture. Empty if only padding is left.
  bool flip = false;
  ChannelValues scale = {1, 1, 1};  // Integer pictures enter as levels from 0 to 255.
  ChannelValues bias = {0, 0, 0};
  Size canvas;  // The output, with the window at (top, left) and `fill` around it.
  int top = 0;
  int left = 0;
  ChannelValues fill = {0, 0, 0};
  DType dtype = DType::kUint8;  // kUint8 or kFloat32. Only built-in sources get 16-bit floats.
};

// Where one output frame goes. Its rows are contiguous.
struct FrameBuffer {
  std::byte* data = nullptr;
  int64_t channel_stride = 1;  // In elements. 1 means that channels are interleaved.
};

struct FrameTarget {
  int64_t frame = 0;
  const PixelRecipe* recipe = nullptr;
  FrameBuffer buffer;
  int64_t position = 0;  // Among all the targets of its picture.
};

// Frames that know their size before they are decoded. Implementations are thread-safe.
class PixelSource {
 public:
  virtual ~PixelSource() = default;

  // The upright size of every frame.
  virtual Size frame_size() const = 0;
  // 1 or 3.
  virtual int channels() const { return 3; }
  virtual DType dtype() const { return DType::kUint8; }

  // Fills every target. They come in any order, and each frame is decoded once however often it
  // appears. Requires frames that exist and recipes that fit frame_size().
  virtual absl::Status Render(std::span<const FrameTarget> targets) const = 0;
};

}  // namespace framefeed
