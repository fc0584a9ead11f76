#include "framefeed/datasets/clip_audio.h"

#include <algorithm>
#include <cmath>

#include "framefeed/core/status.h"
#include "framefeed/decode/audio_reader.h"

namespace framefeed::internal {

absl::StatusOr<Tensor> ReadClipAudio(const OpenedFrames& opened, std::span<const int64_t> frames,
                                     int clips, const ClipAudio& audio) {
  const FrameSource& video = *opened.frames;
  const size_t length = frames.size() / clips;
  const auto [first, last] = std::ranges::minmax(frames.first(length));
  FF_ASSIGN_OR_RETURN(const TimeSpan first_time, video.Timestamp(first));
  FF_ASSIGN_OR_RETURN(const TimeSpan last_time, video.Timestamp(last));
  const double clip_seconds = video.has_constant_rate()
                                  ? static_cast<double>(last - first + 1) / video.fps()
                                  : last_time.end - first_time.start;
  const int64_t count = std::llround(audio.duration.value_or(clip_seconds) * audio.sample_rate);
  FF_ASSIGN_OR_RETURN(const Tensor all,
                      Tensor::Allocate(DType::kFloat32, {clips, audio.channels, count}));
  Tensor result = clips == 1 ? all.Row(0) : all;
  const absl::StatusOr<AudioReader> reader =
      opened.video ? opened.video->Audio({audio.sample_rate, audio.channels})
                   : InvalidArgument(video.name(), ": images have no audio");
  if ((!opened.video || IsNoAudio(reader.status())) && audio.allow_missing) {
    std::ranges::fill(all.values<float>(), 0);
    return result;
  }
  FF_RETURN_IF_ERROR(reader.status());
  for (int clip = 0; clip < clips; ++clip) {
    FF_ASSIGN_OR_RETURN(const TimeSpan time, video.Timestamp(frames[clip * length]));
    FF_ASSIGN_OR_RETURN(const Tensor sound, reader->ReadSamples(time.start, count));
    std::copy_n(sound.data(), sound.bytes(), all.Row(clip).data());
  }
  return result;
}

}  // namespace framefeed::internal
