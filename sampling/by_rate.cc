#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/precondition.h"
#include "framefeed/sampling/by_rate.pb.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/sampling/frames/positions.h"

namespace framefeed {
namespace {

class ByRate final : public FrameSampler {
 public:
  static Registry<FrameSampler>::Result Create(const ByRateOptions& options) {
    if (FewestOf(options) > options.max_frames()) {
      return InvalidArgument("no multiple of ", options.multiple(), " lies between min_frames ",
                             options.min_frames(), " and max_frames ", options.max_frames());
    }
    return std::make_shared<ByRate>(options);
  }

  explicit ByRate(const ByRateOptions& options) : options_(options) {}

  absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int,
                                              Random) const override {
    FF_REQUIRE(video.frames > 0 && video.fps > 0);
    const int count = video.FramesWantedOr(CountFor(video));
    const int64_t last = video.frames - 1;
    if (video.times != nullptr)
      return internal::SpreadOverTime(0, static_cast<double>(last), count, video);
    std::vector<int64_t> frames;
    for (const float position : internal::Linspace(0, static_cast<float>(last), count))
      frames.push_back(std::min<int64_t>(std::llrint(position), last));
    return frames;
  }

 private:
  static int FewestOf(const ByRateOptions& options) {
    return (options.min_frames() + options.multiple() - 1) / options.multiple() *
           options.multiple();
  }

  int CountFor(const VideoExtent& video) const {
    const auto available = static_cast<double>(video.frames);
    const double at_rate = available / video.fps * options_.fps();
    const double wanted = std::clamp<double>(at_rate, FewestOf(options_), options_.max_frames());
    const int multiples = static_cast<int>(std::min(wanted, available)) / options_.multiple();
    return std::max(multiples, 1) * options_.multiple();
  }

  ByRateOptions options_;
};

FRAMEFEED_REGISTER(FrameSampler, "ByRate", ByRate, ByRateOptions);

}  // namespace
}  // namespace framefeed
