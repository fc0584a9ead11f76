#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/core/data/annotation.h"

namespace framefeed::internal {

// The field `frame_indices` for the picture `video`. `frames` holds `clips` equally long clips, and
// a single clip has no axis of clips.
inline Rows FrameIndicesOf(const std::vector<int64_t>& frames, int clips) {
  const int64_t length = std::ssize(frames) / clips;
  Axes axes = {.frames = length};
  if (clips > 1) axes.views = clips;
  return {{.picture_key = "video", .axes = axes},
          Tensor::Of(frames, clips > 1 ? Shape{clips, length} : Shape{length})};
}

}  // namespace framefeed::internal
