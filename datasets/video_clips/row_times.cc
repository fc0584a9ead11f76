#include "framefeed/datasets/video_clips/row_times.h"

#include <cmath>

#include "framefeed/core/status.h"

namespace framefeed::internal {

RowTimes::RowTimes(const LabelledFiles& files, int64_t row)
    : stated_(files.table().StretchOf(row)),
      in_frames_(files.table().times_are_frames),
      fps_(files.StatedNumber(row, {"fps", "frame_rate", "framerate", "video_fps"})) {}

bool RowTimes::takes_whole_video() const { return stated_.start == 0 && std::isinf(stated_.end); }

TimeSpan RowTimes::In(const FrameSource& video) const {
  if (!in_frames_) return {stated_.start, stated_.end};
  return {SecondsOf(stated_.start, video), SecondsOf(stated_.end, video)};
}

absl::Status RowTimes::CheckIsNotCutYet(const FrameSource& video) const {
  // Tools cut at a frame or a key frame near the time that was asked for.
  constexpr double kSlack = 0.5;
  const auto [start, end] = In(video);
  if (end - video.duration() <= kSlack || std::abs(end - start - video.duration()) > kSlack ||
      start <= kSlack)
    return absl::OkStatus();
  return InvalidArgument(
      video.name(), ": its row asks for ", start, " to ", end,
      " s, but it lasts only as long as that stretch; if the files are cut already, set those "
      "columns to meta in `columns`, as in {start: meta, end: meta}");
}

double RowTimes::SecondsOf(double frame, const FrameSource& video) const {
  // Lists round or cut a rate such as 29.97, so only a whole frame a second tells that the frames
  // were counted in another copy of the video.
  constexpr double kSameRate = 0.99;
  if (fps_ && video.has_constant_rate() && std::abs(*fps_ - video.fps()) > kSameRate)
    return frame / *fps_;
  const double beyond = frame - static_cast<double>(video.size());
  if (beyond >= 0) return video.duration() + beyond / video.fps();
  return video.Timestamp(static_cast<int64_t>(frame))->start;
}

}  // namespace framefeed::internal
