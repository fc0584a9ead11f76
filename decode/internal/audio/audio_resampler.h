#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"

extern "C" {
#include <libswresample/swresample.h>
}

namespace framefeed::internal {

// Converts frames to planar floats of one rate and channel count, and collects them.
class AudioResampler {
 public:
  AudioResampler(int sample_rate, int channels, bool averages)
      : sample_rate_(sample_rate), averages_(averages), samples_(channels) {}

  // Adds a frame, after `silence` input samples of silence or, if that is negative, without as many
  // of its first samples.
  absl::Status Add(AVFrame& frame, int64_t silence);
  // Brings out the samples that the filter holds back.
  absl::Status Finish();

  // One vector per channel.
  const std::vector<std::vector<float>>& samples() const { return samples_; }

 private:
  absl::Status Convert(const uint8_t* const* input, int count);

  int sample_rate_;
  bool averages_;
  std::vector<std::vector<float>> samples_;
  Handle<SwrContext, swr_free> context_;
  std::array<int, 3> input_ = {};  // Format, rate and channels.
};

}  // namespace framefeed::internal
