#include "framefeed/decode/internal/audio/audio_resampler.h"

#include <algorithm>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace framefeed::internal {

absl::Status AudioResampler::Add(AVFrame& frame, int64_t silence) {
  const std::array<int, 3> input = {frame.format, frame.sample_rate, frame.ch_layout.nb_channels};
  const auto format = static_cast<AVSampleFormat>(frame.format);
  if (input != input_) {
    FF_RETURN_IF_ERROR(Finish());
    if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
      av_channel_layout_default(&frame.ch_layout, input[2]);
    AVChannelLayout layout;
    av_channel_layout_default(&layout, static_cast<int>(samples_.size()));
    SwrContext* context = nullptr;
    int error = swr_alloc_set_opts2(
        &context, layout.nb_channels == input[2] ? &frame.ch_layout : &layout, AV_SAMPLE_FMT_FLTP,
        sample_rate_, &frame.ch_layout, format, frame.sample_rate, 0, nullptr);
    context_.reset(context);
    if (error >= 0 && averages_) error = av_opt_set_double(context, "rematrix_maxval", 1, 0);
    if (error >= 0) error = swr_init(context);
    if (error < 0) return DataLoss("its audio cannot be resampled: ", ErrorText(error));
    input_ = input;
  }
  if (silence > 0) {
    if (swr_inject_silence(context_.get(),
                           static_cast<int>(std::min<int64_t>(silence, INT32_MAX))) < 0) {
      return LimitExceeded("a gap in its audio is too long");
    }
  }
  const int dropped = static_cast<int>(std::clamp<int64_t>(-silence, 0, frame.nb_samples));
  const bool planar = av_sample_fmt_is_planar(format) != 0;
  const int64_t offset =
      int64_t{dropped} * av_get_bytes_per_sample(format) * (planar ? 1 : input[2]);
  std::vector<const uint8_t*> planes;
  for (int c = 0; c < (planar ? input[2] : 1); ++c)
    planes.push_back(frame.extended_data[c] + offset);
  return Convert(planes.data(), frame.nb_samples - dropped);
}

absl::Status AudioResampler::Finish() {
  return input_[1] > 0 ? Convert(nullptr, 0) : absl::OkStatus();
}

absl::Status AudioResampler::Convert(const uint8_t* const* input, int count) {
  const int64_t before = std::ssize(samples_[0]);
  const int room = swr_get_out_samples(context_.get(), count);
  if (room < 0 || (before + room) * std::ssize(samples_) > limits::kRequestBytes / 4) {
    return LimitExceeded("its audio is beyond the limit of ", limits::kRequestBytes >> 30,
                         " GiB per request");
  }
  std::vector<uint8_t*> planes;
  for (std::vector<float>& channel : samples_) {
    channel.resize(before + room);
    planes.push_back(reinterpret_cast<uint8_t*>(channel.data() + before));
  }
  const int made = swr_convert(context_.get(), planes.data(), room, input, count);
  if (made < 0) return DataLoss("its audio cannot be resampled: ", ErrorText(made));
  for (std::vector<float>& channel : samples_) channel.resize(before + made);
  return absl::OkStatus();
}

}  // namespace framefeed::internal
