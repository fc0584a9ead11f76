#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace framefeed::internal {

// Where sliding windows lie in a stretch of `frames` frames, which are counted from 0.
struct WindowGrid {
  enum class Tail { kOverlap, kPad, kDrop };

  // From a window's first frame to its last, both included.
  int64_t span() const { return (num_frames - 1) * stride + 1; }

  int64_t CountIn(int64_t frames) const {
    if (tail == Tail::kDrop) return frames < span() ? 0 : (frames - span()) / step + 1;
    // Each frame of a window stands for `stride` frames, and so does its last.
    const int64_t beyond_first = std::max<int64_t>(frames - num_frames * stride, 0);
    return std::min((beyond_first + step - 1) / step, (frames - 1) / step) + 1;
  }

  // A window that runs out repeats its last frame. Requires a window below CountIn(frames).
  std::vector<int64_t> FramesOf(int64_t window, int64_t frames) const {
    int64_t frame = window * step;
    if (tail == Tail::kOverlap) frame = std::max<int64_t>(std::min(frame, frames - span()), 0);
    std::vector<int64_t> chosen(num_frames);
    for (int64_t& entry : chosen) {
      entry = frame;
      if (frame + stride < frames) frame += stride;
    }
    return chosen;
  }

  // These three are positive.
  int64_t num_frames = 1;
  int64_t stride = 1;
  int64_t step = 1;
  Tail tail = Tail::kOverlap;
};

}  // namespace framefeed::internal
