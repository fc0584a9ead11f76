#pragma once

#include "framefeed/datasets/finding.h"
#include "framefeed/datasets/mask_file.h"
#include "framefeed/datasets/vos/vos_video.h"

namespace framefeed::internal {

// Dataset::Inspect for one frame and its mask. The first frame also answers for stray masks, and
// for all of a video file.
absl::Status InspectVosFrame(const VosVideo& video, int64_t frame, SoftEdges soft_edges,
                             Findings& findings);

}  // namespace framefeed::internal
