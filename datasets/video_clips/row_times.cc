#include "framefeed/datasets/video_clips/row_times.h"

#include <cmath>
#include <limits>

namespace framefeed::internal {

RowTimes::RowTimes(const LabelledFiles& files, int64_t row)
    : stated_{files.table().starts.empty() ? 0 : files.table().starts[row],
              files.table().ends.empty() ? std::numeric_limits<double>::infinity()
                                         : files.table().ends[row]},
      in_frames_(files.table().times_are_frames),
      fps_(files.StatedNumber(row, {"fps", "frame_rate", "framerate", "video_fps"})) {}

bool RowTimes::takes_whole_video() const { return stated_.start == 0 && std::isinf(stated_.end); }

TimeSpan RowTimes::In(const FrameSource& video) const {
  if (!in_frames_) return stated_;
  return {SecondsOf(stated_.start, video), SecondsOf(stated_.end, video)};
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
