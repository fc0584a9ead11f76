#pragma once

#include <limits>

#include "absl/status/statusor.h"
#include "framefeed/decode/frame_source.h"
#include "framefeed/sampling/frame_sampler.h"

namespace framefeed::internal {

// The part of a video that is on screen between two times, as a sampler sees it.
class Stretch final : public FrameTimes, public KeyFrameFinder {
 public:
  // `video` must outlive it.
  static absl::StatusOr<Stretch> Of(const FrameSource& video, double start = 0,
                                    double end = std::numeric_limits<double>::infinity());

  // The video's number for the stretch's frame 0.
  int64_t first() const { return frames_.first; }
  // Valid as long as this object stays where it is.
  VideoExtent extent() const;

  int64_t FrameAt(double seconds) const override;
  int64_t LastFrameBefore(double seconds) const override;
  int64_t KeyFrameNearest(int64_t frame) const override;

 private:
  Stretch(const FrameSource& video, TimeSpan time, FrameRange frames)
      : video_(&video), time_(time), frames_(frames) {}

  const FrameSource* video_;
  TimeSpan time_;
  FrameRange frames_;
};

}  // namespace framefeed::internal
