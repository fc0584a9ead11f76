#pragma once

#include <string>

#include "framefeed/datasets/finding.h"
#include "framefeed/decode/video_reader.h"

namespace framefeed::internal {

// Dataset::Inspect for one video. It decodes every frame.
absl::Status InspectVideo(const std::string& path, VideoReaderOptions options, Findings& findings);

// Notes a row whose stretch reaches past the end of its video.
void InspectStretch(const FrameSource& video, TimeSpan stretch, Findings& findings);

}  // namespace framefeed::internal
