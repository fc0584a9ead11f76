#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "framefeed/core/random.h"

namespace framefeed {

// Batches of frames laid over each video from its first frame on.
struct FrameGrid {
  int64_t BatchCount(int64_t frames) const;
  std::vector<int64_t> FramesOf(int64_t batch) const;

  int batch_size = 1;
  int interval = 0;  // Frames left out between neighbours in a batch.
  int skip = 0;      // Frames left out between batches.
};

enum class GridShuffle {
  kNone,         // Videos in order, each read forward.
  kInterleave,   // Videos take turns at random, each read forward.
  kAll,          // Any batch after any other.
  kWithinVideo,  // Videos in order, each one's batches at random.
};

struct GridBatch {
  int64_t video = 0;
  int64_t batch = 0;

  auto operator<=>(const GridBatch&) const = default;
};

// Every batch once, given each video's number of batches.
std::vector<GridBatch> OrderBatches(std::span<const int64_t> counts, GridShuffle shuffle,
                                    Random random);

}  // namespace framefeed
