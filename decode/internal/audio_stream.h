#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/decoder.h"
#include "framefeed/decode/internal/demuxer.h"

namespace framefeed::internal {

// The decoded frames of a file's best audio stream.
class AudioStream {
 public:
  static absl::StatusOr<AudioStream> Open(std::shared_ptr<const ByteSource> source);

  // Seconds per timestamp unit.
  double tick() const { return av_q2d(demuxer_->stream().time_base); }

  // Goes to a point near a time on the file's clock.
  bool Seek(double seconds);
  // Null at the end. The frame is valid until the next call.
  absl::StatusOr<AVFrame*> Next();
  std::optional<double> TimeOf(const AVFrame& frame) const;

 private:
  AudioStream(std::unique_ptr<Demuxer> demuxer, Decoder decoder)
      : demuxer_(std::move(demuxer)), decoder_(std::move(decoder)) {}

  std::unique_ptr<Demuxer> demuxer_;
  Decoder decoder_;
  PacketPtr packet_ = NewPacket();
  FramePtr frame_ = NewFrame();
  bool gave_frame_ = false;
};

}  // namespace framefeed::internal
