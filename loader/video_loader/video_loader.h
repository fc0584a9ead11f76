#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/sampling/frames/frame_grid.h"

namespace framefeed {

struct VideoLoaderOptions {
  // Frames per batch.
  int batch_size = 1;
  // Frames left out between neighbours in a batch, and between batches. Negative counts as 0.
  int interval = 0;
  int skip = 0;
  GridShuffle shuffle = GridShuffle::kNone;
  uint64_t seed = 0;
  // Batches decoded ahead in the background. It changes neither their order nor their content.
  int prefetch = 0;
  // The videos kept open, each with its decoder.
  int max_open = 16;
  // The output size, decoder threads and so on.
  VideoReaderOptions reader;
  // Instead of the reader's device, several that take the videos in turn and work at once.
  std::vector<Device> devices;
  // The processes that share these videos take the batches in turn, and wrap around so that all get
  // as many. A process that is one of several ranks must give world_size; with 1 it gets them all.
  std::optional<int> rank = std::nullopt;
  std::optional<int> world_size = std::nullopt;
};

// Batches of evenly spaced frames, each batch from one video. The grid starts at each video's first
// frame, and a video that is too short gives no batch. Not thread-safe.
class VideoLoader {
 public:
  struct Batch {
    Tensor frames;   // (B, H, W, 3).
    Tensor indices;  // int64 (B, 2): the video's position in the list, and the frame.
  };

  // Indexes every video, then resets.
  static absl::StatusOr<VideoLoader> Create(std::vector<std::string> paths,
                                            VideoLoaderOptions options);

  int64_t size() const;
  // Nothing after size() batches, until Reset. A batch that fails is passed over by the next call.
  absl::StatusOr<std::optional<Batch>> Next();
  // Discards pending work, rewinds and draws a new order.
  void Reset();

 private:
  struct Impl;

  explicit VideoLoader(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<Impl> impl_;
};

}  // namespace framefeed
