#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/clip_facts.h"
#include "framefeed/decode/frame_source.h"

namespace framefeed::internal {

// Where `frames` lie in `video`. They are `clips` equally long clips, one after another. Without
// `has_rate`, the video is images whose rate nobody has stated, so it has no times.
absl::StatusOr<ClipFacts> FactsOf(const FrameSource& video, std::vector<int64_t> frames, int clips,
                                  bool has_rate);

// Adds those frames as the picture `video`, with `frame_indices`, `frame_times`, `is_real_frame`
// and `fps`. A single clip has no axis of clips. Without `has_rate`, the times and `fps` are NaN.
absl::Status AddClip(const FrameSource& video, const std::vector<int64_t>& frames, int clips,
                     Sample& sample, bool has_rate = true);

// The same for a dataset that makes the picture itself.
absl::Status AddClip(Picture video, const ClipFacts& facts, Sample& sample);

}  // namespace framefeed::internal
