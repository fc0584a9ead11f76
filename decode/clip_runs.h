#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/video_reader.h"

namespace framefeed::internal {

class FrameRings;

// Finds the runs among numbered clips, so that the clips of a run share their decoded frames. A run
// is consecutive clips of one video, none of which starts before its predecessor. Nothing here
// changes a pixel. Thread-safe.
class ClipRuns {
 public:
  struct Clips {
    int64_t count = 0;
    // Whether a clip other than the first continues its predecessor's run.
    std::function<bool(int64_t clip)> continues;
    // It is asked only for clips of the joined clip's video, and is empty for a bad one.
    std::function<std::vector<int64_t>(int64_t clip)> frames_of;
    int threads = 1;  // How many read clips at once.
    int runs = 1;     // How many runs they take turns at.
  };

  ClipRuns();
  ~ClipRuns();

  // Makes what `video` reads from now on a part of the clip's run, if it is in one.
  void Join(const VideoReader& video, int64_t clip, const Clips& clips) const;
  static void Leave(const VideoReader& video) { video.ReadAsPartOf(nullptr); }

 private:
  struct Known;

  std::shared_ptr<const FrameRings> rings_;
  PerProcess<Known> known_;
};

}  // namespace framefeed::internal
