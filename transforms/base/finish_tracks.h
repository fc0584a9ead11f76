#pragma once

#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// Drops each track that no frame shows from all annotations of its group. A group's boxes decide
// that, or else its masks, or else its keypoints that have a visibility. Masks tell only once they
// are rendered, so this runs once, after a sample's last transform.
absl::Status FinishTracks(Fields& fields);

}  // namespace framefeed::internal
