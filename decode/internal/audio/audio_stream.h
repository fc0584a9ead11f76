#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/audio/audio_packets.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"

namespace framefeed::internal {

// All that is known about a file's best audio stream without holding it open. Immutable.
struct AudioFile {
  // A file without sound is described too, so that it is looked at only once.
  static absl::StatusOr<std::shared_ptr<const AudioFile>> Describe(
      const std::shared_ptr<const ByteSource>& source);

  bool has_sound() const { return codec != nullptr; }
  // Seconds per timestamp unit.
  double tick() const { return av_q2d(time_base); }
  int64_t bytes() const { return table ? table->rows.bytes() : 0; }

  int stream = 0;
  CodecParametersPtr codec;
  AVRational time_base = {1, 1};
  std::optional<AudioTable> table;
  // These are the first frame's, as the header's rate and channels can be wrong.
  int sample_rate = 0;
  int channels = 0;
  double first_time = 0;
};

// The decoded frames of such a stream. Times are seconds on the file's clock.
class AudioStream {
 public:
  // `file` must have sound, and outlive it. `demuxer` may be null, or one at the stream's start.
  static absl::StatusOr<AudioStream> Open(std::shared_ptr<const ByteSource> source,
                                          const AudioFile& file,
                                          std::unique_ptr<Demuxer> demuxer = nullptr);

  // As in AudioPackets.
  absl::StatusOr<bool> Seek(double seconds, int64_t cluster) {
    return packets_->Seek(TimestampOf(seconds), cluster);
  }
  void WillReadUntil(double seconds) const { packets_->WillReadUntil(TimestampOf(seconds)); }

  // Null at the end. The frame is valid until the next call.
  absl::StatusOr<AVFrame*> Next();
  std::optional<double> TimeOf(const AVFrame& frame) const;

 private:
  AudioStream(std::unique_ptr<AudioPackets> packets, Decoder decoder, double tick)
      : packets_(std::move(packets)), decoder_(std::move(decoder)), tick_(tick) {}

  int64_t TimestampOf(double seconds) const;

  std::unique_ptr<AudioPackets> packets_;
  Decoder decoder_;
  double tick_;
  PacketPtr packet_ = NewPacket();
  FramePtr frame_ = NewFrame();
  bool gave_frame_ = false;
};

}  // namespace framefeed::internal
