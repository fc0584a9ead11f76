#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/frames/positions.h"
#include "framefeed/sampling/uniform.pb.h"

namespace framefeed {
namespace {

class Uniform final : public FrameSampler {
 public:
  explicit Uniform(const UniformOptions& options) : options_(options) {}

  int num_clips() const override { return options_.num_clips(); }

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                              Random) const override {
    FF_REQUIRE(video.frames > 0 && video.fps > 0);
    const int count = video.FramesWantedOr(options_.num_frames());
    const double duration = static_cast<double>(video.frames) / video.fps;
    double start = std::max(options_.start_sec(), 0.0);
    double end = options_.end_sec() < 0 ? duration : std::min(options_.end_sec(), duration);
    if (end <= start) {
      return OutOfRange("no frame lies between ", start, " s and ", end, " s of a video of ",
                        duration, " s");
    }
    if (num_clips() > 1) {
      const double part = (end - start) / num_clips();
      start += part * clip;
      end = start + part;
    }
    // Without a window, nothing is counted in seconds, and the parts have equally many frames.
    const bool has_window = options_.start_sec() > 0 || options_.end_sec() >= 0;
    return internal::SpreadOverSeconds(start, end, count,
                                       has_window ? video : VideoExtent{video.frames, video.fps});
  }

 private:
  UniformOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "Uniform", Uniform, UniformOptions);

}  // namespace
}  // namespace framefeed
