#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/core/random.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/transforms/scepter/sample_type.pb.h"

// How the transforms that load video choose their frames, from what the sample's meta says.

namespace framefeed::internal {

struct ClipNumber {
  // From clip_id and num_clips, which default to 0 and 1.
  static absl::StatusOr<ClipNumber> Of(const Sample& sample);

  bool at_random() const { return id == -1; }

  int id = 0;
  int count = 1;
};

struct ClipChoice {
  template <typename Options>
  static absl::StatusOr<ClipChoice> Of(const Options& options) {
    if (options.sample_type() == SampleType::INTERVAL && !options.has_clip_duration()) {
      return absl::InvalidArgumentError("interval sampling needs clip_duration");
    }
    return ClipChoice{options.sample_type(), options.num_frames(), options.clip_duration()};
  }

  absl::StatusOr<std::vector<int64_t>> Frames(const Sample& sample, const VideoExtent& video,
                                              Random random) const;

  SampleType::Kind type = SampleType::INTERVAL;
  int num_frames = 1;
  double duration = 0;  // 0 if there is none.
};

// Puts a clip under `video`. What a dataset said of an earlier one's frames is brought up to date.
void SetVideo(Sample& sample, Picture clip, const std::vector<int64_t>& frames);

}  // namespace framefeed::internal
