#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "framefeed/datasets/open_frames.h"

namespace framefeed::internal {

// The sound that a dataset wants with each clip.
struct ClipAudio {
  // From a message with the keys of VideoClips' `audio`.
  template <typename Options>
  static ClipAudio Of(const Options& options) {
    return {options.sample_rate(), options.channels(),
            options.has_duration() ? std::optional(options.duration()) : std::nullopt,
            options.allow_missing()};
  }

  int sample_rate = 0;
  int channels = 0;
  std::optional<double> duration;  // By default, until the clip's last frame ends.
  bool allow_missing = false;      // Gives silence for a video without sound.
};

// Float32 (clips, channels, samples), each clip's from the moment its first frame appears. `frames`
// holds `clips` equally long clips, and a single clip has no axis of clips.
absl::StatusOr<Tensor> ReadClipAudio(const OpenedFrames& opened, std::span<const int64_t> frames,
                                     int clips, const ClipAudio& audio);

}  // namespace framefeed::internal
