#pragma once

#include <span>
#include <string>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/datasets/coco/coco_images.h"

namespace framefeed::internal {

// The keypoints of a COCO file's objects.
class CocoKeypoints {
 public:
  // Fails unless all the objects that have keypoints have as many, under the same names.
  // `flip_pairs` is as in CocoOptions.
  static absl::StatusOr<CocoKeypoints> Of(const CocoImages& images,
                                          std::span<const int> flip_pairs);

  // Fails unless it is known which change places in a mirror image.
  absl::Status CheckThatTheyMirror(const std::string& file);

  // An object without any gets invisible ones.
  Keypoints OfObjects(const CocoImages& images, int64_t index, Annotation about) const;

 private:
  int64_t count_ = 0;  // For each object.
  std::vector<int> mirrored_;
};

}  // namespace framefeed::internal
