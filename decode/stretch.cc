#include "framefeed/decode/stretch.h"

#include <algorithm>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<Stretch> Stretch::Of(const FrameSource& video, double start, double end) {
  FF_ASSIGN_OR_RETURN(const FrameRange frames, video.FramesBetween(start, end));
  return Stretch(video, {start, std::min(end, video.duration())}, frames);
}

VideoExtent Stretch::extent() const {
  const int64_t frames = frames_.last - frames_.first + 1;
  if (video_->has_constant_rate())
    return {.frames = frames, .fps = video_->fps(), .key_frames = this};
  return {.frames = frames,
          .fps = static_cast<double>(frames) / (time_.end - time_.start),
          .times = this,
          .key_frames = this};
}

int64_t Stretch::FrameAt(double seconds) const {
  const int64_t frame =
      video_->IndexAt(time_.start + std::max(seconds, 0.0)).value_or(frames_.last);
  return std::min(frame, frames_.last) - frames_.first;
}

int64_t Stretch::LastFrameBefore(double seconds) const {
  const int64_t frame = video_->FramesBetween(time_.start, time_.start + seconds)->last;
  return std::min(frame, frames_.last) - frames_.first;
}

int64_t Stretch::KeyFrameNearest(int64_t frame) const {
  return video_->KeyFrameNearest(frames_.first + frame, frames_) - frames_.first;
}

}  // namespace framefeed::internal
