#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/frame_source.h"
#include "framefeed/sampling/frame_sampler.h"

namespace framefeed::internal {

// The frames of all of a sampler's clips, as the video numbers them. The sampler sees only those on
// screen during `time`. A positive `wanted_frames` is a bucket's length, in place of its own.
absl::StatusOr<std::vector<int64_t>> ChooseFrames(const FrameSampler& sampler,
                                                  const FrameSource& video, TimeSpan time,
                                                  int wanted_frames, Random random);

// Whether the sampler's choice depends on the video's rate.
bool CountsSeconds(const FrameSampler& sampler);

// Whether the sampler's choice is random, for short videos or for long ones.
bool DrawsFrames(const FrameSampler& sampler);

}  // namespace framefeed::internal
