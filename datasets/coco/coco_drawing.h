#pragma once

#include "framefeed/core/random.h"
#include "framefeed/datasets/coco/coco_images.h"

namespace framefeed::internal {

// An image as uint8 (H, W, 3) with the masks and keypoints of all its annotations, also those that
// the filters leave out.
absl::StatusOr<Tensor> DrawAnnotations(const CocoImages& images, int64_t index, Random random);

}  // namespace framefeed::internal
