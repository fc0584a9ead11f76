#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"

namespace framefeed::internal {

inline absl::Status NeedsTheCpu(std::string_view reason) {
  return Marked(absl::UnimplementedError(reason), Mark::kNeedsTheCpu, reason);
}

// One such reason.
inline constexpr char kHeadersChange[] = "its headers change along the stream";

// Where one file's decoder comes from: the CPU, or a GPU's video engine. A device that cannot go on
// with the file fails with NeedsTheCpu. Not thread-safe.
class DecodeDevice {
 public:
  enum class Start {
    kFlushed,  // The last decoder may go on, with the headers that it has seen.
    kNew,      // It must know no headers but the container's.
    kCareful,  // It must be new, and have one thread.
  };

  virtual ~DecodeDevice() = default;

  // Whether its decoders mark damaged frames, and fail only for a fault of the file. Otherwise
  // nothing is learned from a failure, and nothing is gained by looking at an unwanted frame.
  virtual bool sees_damage() const = 0;

  // A decoder that remembers no picture, for the entry `packet`, which it may add headers to. It
  // stays valid until the next Restart or Abandon.
  virtual absl::StatusOr<Decoder*> Restart(AVPacket& packet, const PacketFacts& facts,
                                           const SequenceFacts& sequence, Start start) = 0;

  // The decoder is about to get a packet with parameter sets, after which `sequence` holds.
  virtual void NoteHeaders(const SequenceFacts& /*sequence*/) {}

  // Fails for a frame that is of no use to the caller.
  virtual absl::Status Accept(const AVFrame&) { return absl::OkStatus(); }

  // Drops a decoder that went wrong. OK if it is worth trying again.
  virtual absl::Status Abandon() = 0;
};

}  // namespace framefeed::internal
