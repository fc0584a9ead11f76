#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

// Holds the frames that leave a decoder until they are known to be right.
//
// Under an index with hashes, a frame is right if its hash is. Under any other, it is right once
// every packet sent before its own has come out undamaged, which may be after the frame itself.
class FrameTracker {
 public:
  // `index` must outlive it.
  explicit FrameTracker(const VideoIndex& index) : index_(index) {}

  enum class Trust {
    kWhenChecked,   // As described above.
    kByDefinition,  // The decoding to come is the sequential one.
    kAtOnce,        // The decoder marks no damage, so waiting would show nothing.
  };

  // Forgets everything.
  void Restart(int32_t start_packet, Trust trust);
  void DropFrames() { held_.clear(); }

  // Whether a packet is meant to decode, given where decoding started.
  bool Expects(int32_t packet) const;
  void Sent(int32_t packet);

  // Takes a frame from the decoder. Returns a packet that this shows to be damaged, if any.
  std::optional<int32_t> Add(FramePtr frame);

  enum class State { kReady, kWaiting, kWrong };
  // Drops the frames before `frame`. If it is ready, front() is that frame.
  State Advance(int64_t frame);
  const AVFrame& front() const { return *held_.front().pixels; }

  // The first packet sent whose frame has not come out.
  std::optional<int32_t> FirstAwaited() const;

 private:
  struct Held {
    FramePtr pixels;
    int32_t packet;
    std::optional<uint64_t> hash;
  };

  State AdvanceByHash(int64_t frame);

  const VideoIndex& index_;
  int32_t start_packet_ = 0;
  int32_t next_entry_packet_ = 0;
  Trust trust_ = Trust::kWhenChecked;
  std::set<int32_t> awaited_;
  std::deque<Held> held_;
};

}  // namespace framefeed::internal
