#pragma once

#include <string_view>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {

// The frames of one clip from a video of `frames` frames at 30 fps.
inline absl::StatusOr<std::vector<int64_t>> TrySample(std::string_view yaml, int64_t frames = 300,
                                                      int clip = 0, uint64_t seed = 0) {
  FF_ASSIGN_OR_RETURN(const auto sampler, Registry<FrameSampler>::Parse(yaml));
  return sampler->Sample({frames, 30}, clip, Random(seed));
}

inline std::vector<int64_t> Sampled(std::string_view yaml, int64_t frames = 300, int clip = 0,
                                    uint64_t seed = 0) {
  return Must(TrySample(yaml, frames, clip, seed));
}

}  // namespace framefeed::test
