#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/index/packet_reader.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/decode/internal/video/decode_device.h"
#include "framefeed/decode/internal/video/decode_plan.h"
#include "framefeed/decode/internal/video/frame_tracker.h"

namespace framefeed::internal {

// Carries out decode plans. When one goes wrong it records the lesson and plans again, so every
// frame ends up either right or lost. This is a reader's disposable state; not thread-safe.
class DecodeSession {
 public:
  using Sink = std::function<absl::Status(int64_t frame, const AVFrame& pixels)>;

  // It starts on the CPU, with that many threads. `demuxer` may be null.
  DecodeSession(std::shared_ptr<const ByteSource> source, std::shared_ptr<const VideoFile> file,
                std::unique_ptr<Demuxer> demuxer, int threads, bool skip_unwanted);

  // Starts afresh on another device.
  void Use(std::unique_ptr<DecodeDevice> device);

  // Passes each of `frames`, which must be ascending and distinct, to `sink`, except for the lost
  // ones, which it returns. `sequential` says that the next request will follow on from this one.
  absl::StatusOr<std::vector<int64_t>> Decode(std::span<const int64_t> frames, bool sequential,
                                              const Sink& sink);

  bool KnownLost(int64_t frame) const { return IsLost(file_->index, lessons_, frame); }
  int64_t packets_decoded() const { return packets_decoded_; }

 private:
  // These return false where the rest must be planned again.
  absl::StatusOr<bool> Execute(const DecodeRun& run, bool stay_open, const Sink& sink,
                               size_t& done);
  absl::StatusOr<bool> Feed(const DecodeRun& run, bool first);

  // Takes over what any session of the file has found by scanning it again.
  absl::Status AdoptRescan();

  // Learns from a damaged packet, or else from a missing frame, and gives the decoder up.
  absl::StatusOr<bool> AbandonRun(std::optional<int32_t> damaged, int64_t missing = -1);

  // Puts the inspector where a sequential decode is before an entry. Returns the packets that do
  // the same for a new decoder.
  absl::StatusOr<std::vector<PacketPtr>> RecallHeaders(int32_t entry_packet);
  absl::Status RestartDecoder(int32_t start_packet, const PacketFacts& facts,
                              std::span<const PacketPtr> earlier_headers);
  bool IsFault(int32_t failed_packet) const;
  bool BlameReadingAhead();
  void LearnOfDamage(int32_t packet);
  void LearnOfMissingFrame(int64_t frame);

  std::shared_ptr<const VideoFile> file_;
  const VideoIndex& index_;
  std::shared_ptr<const VideoIndex> rescanned_;  // If set, it has the true changes of headers.
  bool skip_unwanted_;
  PacketReader packets_;
  PacketInspector inspector_;
  std::unique_ptr<DecodeDevice> device_;
  FrameTracker tracker_;  // After the device, as its frames must go first.
  PacketPtr packet_ = NewPacket();
  Decoder* decoder_ = nullptr;               // The device's. Valid while there is a position.
  std::optional<uint64_t> decoder_history_;  // As PacketInspector's. Empty without a decoder.
  std::optional<DecodePosition> position_;
  bool drained_ = false;  // Before the end. The position then only hints at how it is being used.
  std::set<int32_t> disposable_sent_;
  Lessons lessons_;
  int32_t last_needed_packet_ = 0;  // Of the present run.
  int failed_seeks_ = 0;            // In the present request, as is the next.
  bool failed_ahead_ = false;
  int64_t packets_decoded_ = 0;
};

}  // namespace framefeed::internal
