#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/frames/positions.h"
#include "framefeed/sampling/interval.pb.h"

namespace framefeed {
namespace {

class Interval final : public FrameSampler {
 public:
  explicit Interval(const IntervalOptions& options) : options_(options) {}

  int num_clips() const override { return options_.num_clips(); }

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                              Random random) const override {
    FF_REQUIRE(video.frames > 0 && video.fps > 0);
    const bool at_random = options_.mode() == Sampling::RANDOM;
    const int count = video.FramesWantedOr(options_.num_frames());
    if (count == 1 && at_random) return std::vector{random.Integer(0, video.frames - 1)};
    const double length =
        std::max(1.0, std::floor(internal::Snap(options_.clip_duration() * video.fps)));
    const double slack = std::max(static_cast<double>(video.frames) - length, 0.0);
    const double start =
        at_random ? random.Real(0, slack) : internal::EvenStart(slack, clip, num_clips());
    return internal::SpreadOverTime(count == 1 ? start + (length - 1) / 2 : start,
                                    start + length - 1, count, video);
  }

 private:
  IntervalOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "Interval", Interval, IntervalOptions);

}  // namespace
}  // namespace framefeed
