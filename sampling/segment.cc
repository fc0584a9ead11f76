#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/frames/positions.h"
#include "framefeed/sampling/segment.pb.h"

namespace framefeed {
namespace {

class Segment final : public FrameSampler {
 public:
  explicit Segment(const SegmentOptions& options) : options_(options) {}

  int num_clips() const override { return options_.num_clips(); }

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                              Random random) const override {
    FF_REQUIRE(video.frames > 0 && video.fps > 0);
    const int count = video.FramesWantedOr(options_.num_frames());
    const std::vector<float> edges =
        internal::Linspace(0, static_cast<float>(video.frames), count + 1);
    std::vector<int64_t> frames;
    for (int i = 0; i < count; ++i) {
      float position = (edges[i] + edges[i + 1]) / 2;
      if (options_.mode() == Sampling::RANDOM) {
        position = static_cast<float>(random.Real(edges[i], edges[i + 1]));
      } else if (num_clips() > 1) {
        position = edges[i] + (edges[i + 1] - edges[i]) * (static_cast<float>(clip) + 1) /
                                  static_cast<float>(num_clips());
      }
      frames.push_back(std::clamp<int64_t>(std::llrint(position), 0, video.frames - 1));
    }
    return frames;
  }

 private:
  SegmentOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "Segment", Segment, SegmentOptions);

}  // namespace
}  // namespace framefeed
