#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/approximate_key_frames.pb.h"
#include "framefeed/sampling/frame_sampler.h"

namespace framefeed {
namespace {

class ApproximateKeyFrames final : public FrameSampler {
 public:
  explicit ApproximateKeyFrames(const ApproximateKeyFramesOptions& options) : options_(options) {}

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int,
                                              Random random) const override {
    FF_REQUIRE(video.frames > 0);
    const int count = video.FramesWantedOr(options_.num_frames());
    const double segment_length = static_cast<double>(video.frames) / count;
    std::vector<int64_t> frames;
    for (int segment = 0; segment < count; ++segment) {
      const double within = options_.mode() == Sampling::RANDOM ? random.Real() : 0.5;
      const int64_t place =
          std::min(static_cast<int64_t>((segment + within) * segment_length), video.frames - 1);
      frames.push_back(video.key_frames ? video.key_frames->KeyFrameNearest(place) : place);
    }
    return frames;
  }

 private:
  ApproximateKeyFramesOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "ApproximateKeyFrames", ApproximateKeyFrames,
                   ApproximateKeyFramesOptions);

}  // namespace
}  // namespace framefeed
