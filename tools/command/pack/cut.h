#pragma once

#include <optional>

#include "framefeed/decode/frame_source.h"

namespace framefeed::command {

// What a packed file holds of its video. By default, all of it as it is.
struct Cut {
  std::optional<FrameRange> frames = {};
  // Frame i starts at exactly i / fps, so that a reader finds the source's rate in any part.
  bool evens_times = false;
  // For how many seconds from the start of the last frame the sound goes on, if there is that much.
  double sound_after = 0;
};

}  // namespace framefeed::command
