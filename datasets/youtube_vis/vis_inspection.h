#pragma once

#include "framefeed/datasets/finding.h"
#include "framefeed/datasets/youtube_vis/vis_videos.h"

namespace framefeed::internal {

// Dataset::Inspect for one video, with all of its frames and tracks.
absl::Status InspectVisVideo(const VisVideos& videos, int64_t index, Findings& findings);

}  // namespace framefeed::internal
