#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/frame_source.h"
#include "framefeed/table/table.h"
#include "framefeed/tools/command/pack/cut.h"

// How a video is cut for the rows that show it, and what becomes of their times.
namespace framefeed::command {

// Ascending ranges that hold just the frames of `wanted`. Those that overlap or touch are joined.
std::vector<FrameRange> Joined(std::vector<FrameRange> wanted);

Cut CutOf(const FrameSource& video, FrameRange frames, double sound_after);

// The times at which `packed`, which holds `cut` of `source`, shows the frames that `source` shows
// during `time`.
absl::StatusOr<RowStretch> StretchAfter(const Cut& cut, const FrameSource& source, TimeSpan time,
                                        const FrameSource& packed);

}  // namespace framefeed::command
