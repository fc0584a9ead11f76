#pragma once

#include "framefeed/datasets/coco/coco_images.h"
#include "framefeed/datasets/finding.h"

namespace framefeed::internal {

// Dataset::Inspect for one image and its annotations.
absl::Status InspectCocoImage(const CocoImages& images, int64_t index, Findings& findings);

// Sums up the annotations that are left out or draw nothing, as far as that shows without drawing.
void WarnOfLostAnnotations(const CocoImages& images);

// Refuses a file whose boxes are plainly x1, y1, x2 and y2.
absl::Status CheckThatBoxesAreNoCorners(const CocoImages& images);

}  // namespace framefeed::internal
