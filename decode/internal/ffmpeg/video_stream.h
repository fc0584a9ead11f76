#pragma once

#include <array>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/kernels/image_view.h"

namespace framefeed::internal {

// The video stream numbered `wanted` among all streams or, if that is negative, the one that the
// ffmpeg command picks: the largest, with a preference for the default, and never cover art.
absl::StatusOr<int> ChooseVideoStream(const AVFormatContext& format, int wanted);

// What a frame's display matrix says, such as from an SEI message or a photo's EXIF data.
kernels::Orientation OrientationOf(const AVFrame& frame);

// When a stream's first frame is shown, on the file's clock and in the stream's time base, given
// the timestamp that it was decoded with.
int64_t TimeOfFirstFrame(const AVFormatContext& format, const AVStream& stream, int64_t timestamp);

// What a container says about a video stream.
struct VideoStream {
  static VideoStream Of(AVFormatContext& format, AVStream& stream);

  int number = 0;
  std::string container;
  CodecParametersPtr codec;
  AVRational time_base = {1, 1};
  std::array<AVRational, 2> claimed_rates = {};  // The average and the base rate. Zero if unknown.
  double stated_duration = 0;                    // In seconds. Zero unless the header tells it.
  AVRational pixel_aspect = {0, 1};
  kernels::Orientation orientation;
  std::array<int, 4> crop = {};  // Top, bottom, left, right, on top of the codec's own.
};

}  // namespace framefeed::internal
