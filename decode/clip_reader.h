#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/video_reader.h"

namespace framefeed {

class ClipWindows;

// Cuts a video into consecutive clips of one duration, and spreads a fixed number of frames evenly
// over each. Time is counted at the video's average frame rate. Thread-safe.
class ClipReader {
 public:
  struct Clip {
    Tensor frames;  // (T, H, W, 3).
    std::vector<int64_t> indices;
    TimeSpan time;
  };

  // The duration and overlap are exact seconds, written as "2", "0.5" or "1001/500". A negative
  // overlap leaves gaps. A last clip that would run past the end is left out.
  static absl::StatusOr<ClipReader> Create(std::shared_ptr<FrameSource> video, int num_frames,
                                           std::string_view duration,
                                           std::string_view overlap = "0");

  int64_t size() const;
  // Reading clips in order decodes each frame once, also where they overlap.
  absl::StatusOr<Clip> Get(int64_t clip) const;

 private:
  struct Overlaps;

  ClipReader() = default;

  std::shared_ptr<FrameSource> video_;
  std::shared_ptr<const ClipWindows> windows_;
  int num_frames_ = 0;
  std::shared_ptr<Overlaps> overlaps_;  // Null unless they are clips of a video file that overlap.
};

}  // namespace framefeed
