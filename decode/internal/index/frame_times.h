#pragma once

#include <cstdint>
#include <span>

#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

// Takes frames with the file's timestamps and durations, any of which may be missing or
// wrong. Gives them times that increase from 0, and durations that last until the next frame.
//
// A frame with a sound timestamp keeps it, so a repair moves no later frame, unless the file's
// clock starts anew. `nominal_duration` is the header's, for want of anything better; 0 if unknown.
// It sets the index's origin and time scale.
void SettleTimes(std::span<VideoIndex::Frame> frames, int64_t nominal_duration, VideoIndex& index);

// Whether times that are `step` units apart have been rounded to their unit, as in Matroska, rather
// than being counts of frames, as in AVI.
inline bool IsRoundedClock(double step) { return step >= 4; }

}  // namespace framefeed::internal
