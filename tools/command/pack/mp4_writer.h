#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/tools/command/pack/pack_settings.h"

namespace framefeed::command {

// Encodes video that is quick to seek in and to decode, and optionally AAC, into an MP4 file.
class Mp4Writer {
 public:
  struct Form {
    const AVFrame* frame = nullptr;  // The first, for its size, format and tags.
    AVRational time_base = {1, 1};
    AVRational frame_rate = {1, 1};
    int audio_rate = 0;  // 0 without audio.
    int audio_channels = 0;
  };

  // Fails if the settings name one that this build cannot encode.
  static absl::StatusOr<PackCodec> CodecFor(const PackSettings& settings);
  static absl::StatusOr<std::unique_ptr<Mp4Writer>> Open(const std::string& path, const Form& form,
                                                         const PackSettings& settings);
  ~Mp4Writer();

  // Its pts and duration must be set, and with MPEG-4 it must have 8 bits.
  absl::Status AddFrame(const AVFrame& frame);
  // The next float32 (channels, samples). All but the last must hold a multiple of kAudioBlock.
  static constexpr int kAudioBlock = 1024;
  absl::Status AddAudio(const Tensor& samples);

  // Encodes what is still held back, and returns the PSNR of all planes in dB.
  absl::StatusOr<double> Drain();
  absl::Status Close(const std::string& comment);

 private:
  struct Time {
    int64_t pts = 0;
    int64_t duration = 0;
  };

  Mp4Writer() = default;

  absl::Status Start(AVCodecContext& encoder, AVRational time_base);
  absl::Status Encode(AVCodecContext& encoder, int stream, const AVFrame* frame);
  void RestoreTimes(AVPacket& packet) const;
  absl::Status Checked(int result) const;

  std::string path_;
  AVFormatContext* format_ = nullptr;
  internal::CodecContextPtr video_;
  internal::CodecContextPtr audio_;
  // The video's encoder sees only the frames' numbers, as MPEG-4 has no fine clock.
  AVRational time_base_ = {1, 1};
  std::vector<Time> times_;
  int64_t audio_position_ = 0;
  double squared_error_ = 0;
};

}  // namespace framefeed::command
