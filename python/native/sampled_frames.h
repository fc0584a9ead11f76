#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::python {

// The frames that a Clip's sampler or stretch has chosen. Python cannot know them, so it annotates
// the whole video.
struct SampledFrames {
  // The chosen frames' part of an annotation of the whole video. It must have an axis of time, and
  // none of views.
  absl::StatusOr<Value> RowsOf(const Value& annotation) const;

  int64_t video_length = 0;
  std::vector<int64_t> frames;  // Of `clips` equally long clips, one after another.
  int clips = 1;
};

}  // namespace framefeed::python
