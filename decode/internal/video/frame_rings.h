#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/video/decode_session.h"

namespace framefeed::internal {

class FrameRings;

// Neighbouring clips of one video, which are read in their order.
struct ClipRun {
  std::shared_ptr<const FrameRings> rings;
  struct Frames {
    std::vector<int64_t> numbers;  // Of all the clips, ascending and distinct.
    int64_t span = 0;  // The most of those that lie from one clip's first frame to its last.
  };
  std::shared_ptr<const Frames> frames;
  int threads = 1;  // How many read from `rings` at once.
  int runs = 1;     // How many runs those threads take turns at.
};

// Decodes the frames of overlapping clips once, whichever threads ask for them.
//
// A ring is a decoder that moves forward through a run's frames, and the latest frames that it
// gave. A call takes what the rings hold, and otherwise advances the ring that is about to reach
// its frames, or starts one at a key frame. A full ring waits until other calls have taken its
// oldest frames. Those calls can always do so, so no wait is endless. Thread-safe.
class FrameRings {
 public:
  // What a ring's decoder is made from.
  struct Video {
    std::shared_ptr<const ByteSource> source;
    std::shared_ptr<const VideoFile> file;
    int threads = 1;  // The least number of decoder threads.
    bool skip_unwanted = true;
  };

  FrameRings();
  ~FrameRings();

  // Passes frames to `sink` in any order, and returns the others in ascending order. Those are lost
  // or no part of the run, or met an error, which the caller's own decoder can tell apart. It adds
  // the packets that it decodes to `packets`.
  absl::StatusOr<std::vector<int64_t>> Serve(const ClipRun& run, const Video& video,
                                             std::span<const int64_t> frames,
                                             const DecodeSession::Sink& sink,
                                             int64_t& packets) const;

 private:
  struct Shared;
  class Call;

  PerProcess<Shared> shared_;
};

}  // namespace framefeed::internal
