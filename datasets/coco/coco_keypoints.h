#pragma once

#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/coco/coco_images.h"

namespace framefeed::internal {

// The keypoints of a COCO file's objects.
class CocoKeypoints {
 public:
  // Fails unless all the objects that have keypoints have as many, under the same names.
  static absl::StatusOr<CocoKeypoints> Of(const CocoImages& images);

  // An object without any gets invisible ones.
  Keypoints OfObjects(const CocoImages& images, int64_t index) const;

 private:
  int64_t count_ = 0;  // For each object.
  std::vector<int> mirrored_;
};

// For each name, the one that has left for its right and the reverse, or else itself. L and R count
// too where they stand apart, as in l_eye and LWrist.
std::vector<int> MirrorImagesOf(const std::vector<std::string>& names);

}  // namespace framefeed::internal
