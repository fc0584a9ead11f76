#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/frames/positions.h"
#include "framefeed/sampling/strided.pb.h"

namespace framefeed {
namespace {

class Strided final : public FrameSampler {
 public:
  explicit Strided(const StridedOptions& options) : options_(options) {}

  int num_clips() const override { return options_.num_clips(); }

  // An offset is rounded, so it fits while it is less than half a frame past the last.
  int64_t LongestClipOf(const VideoExtent& video) const override {
    const double room = static_cast<double>(video.frames) - 0.5;
    return static_cast<int64_t>(std::min(std::ceil(room / StepIn(video)), 0x1p60));
  }

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                              Random random) const override {
    FF_REQUIRE(video.frames > 0 && video.fps > 0);
    const int count = video.FramesWantedOr(options_.num_frames());
    const double step = StepIn(video);
    const auto offset = [&](int k) { return std::llround(std::min(k * step, 0x1p60)); };
    const int64_t span = offset(count - 1) + 1;
    if (span > video.frames && options_.short_video() == StridedOptions::ERROR) {
      return OutOfRange("the clip spans ", span, " frames, but the video has ", video.frames);
    }
    const int64_t slack = std::max<int64_t>(video.frames - span, 0);
    const int64_t start = options_.mode() == Sampling::RANDOM
                              ? random.Integer(0, slack)
                              : static_cast<int64_t>(internal::EvenStart(static_cast<double>(slack),
                                                                         clip, num_clips()));
    const bool loops = options_.short_video() == StridedOptions::LOOP;
    std::vector<int64_t> frames;
    for (int k = 0; k < count; ++k) {
      if (options_.has_fps() && video.times != nullptr) {
        double position = static_cast<double>(start) + k * step;
        if (loops) position = std::fmod(position, static_cast<double>(video.frames));
        frames.push_back(video.times->FrameAt(position / video.fps));
        continue;
      }
      const int64_t frame = start + offset(k);
      frames.push_back(loops ? frame % video.frames : std::min(frame, video.frames - 1));
    }
    return frames;
  }

 private:
  // In the video's own frames.
  double StepIn(const VideoExtent& video) const {
    return options_.stride() * (options_.has_fps() ? video.fps / options_.fps() : 1);
  }

  StridedOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "Strided", Strided, StridedOptions);

}  // namespace
}  // namespace framefeed
