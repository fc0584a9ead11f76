#pragma once

#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/sampling/frame_sampler.h"

namespace framefeed {

// The frames of all of a sampler's clips, one clip after another.
inline absl::StatusOr<std::vector<int64_t>> SampleClips(const FrameSampler& sampler,
                                                        const VideoExtent& video, Random random) {
  std::vector<int64_t> frames;
  for (int clip = 0; clip < sampler.num_clips(); ++clip) {
    FF_ASSIGN_OR_RETURN(const std::vector<int64_t> chosen,
                        sampler.Sample(video, clip, random.Derive(clip)));
    frames.insert(frames.end(), chosen.begin(), chosen.end());
  }
  return frames;
}

}  // namespace framefeed
