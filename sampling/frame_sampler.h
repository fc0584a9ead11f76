#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/random.h"

namespace framefeed {

// The stretch of video that a sampler chooses from. Both are positive.
struct VideoExtent {
  int64_t frames = 0;
  double fps = 0;
};

// Chooses the frames of a clip. Implementations are pure functions of their arguments.
class FrameSampler {
 public:
  static constexpr std::string_view kKind = "sampler";

  virtual ~FrameSampler() = default;

  // How many clips one video gives.
  virtual int num_clips() const { return 1; }

  // The frames of clip number `clip`, each in [0, video.frames). All clips are equally long.
  virtual absl::StatusOr<std::vector<int64_t>> Sample(const VideoExtent& video, int clip,
                                                      Random random) const = 0;
};

}  // namespace framefeed
