#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"
#include "framefeed/datasets/yolo/label_file.h"
#include "framefeed/datasets/yolo/split_images.h"

namespace framefeed::internal {

struct YoloSample {
  std::string image;
  std::string labels = {};  // The label file. Empty for an image that has none.
  std::vector<YoloObject> objects = {};
};

// Reads the label files of all the images, on several threads. An image without one has no objects,
// but it is an error if none has one. An image whose file has a bad row is left out if
// `skips_bad_labels`, and is otherwise refused.
absl::StatusOr<std::vector<YoloSample>> ReadYoloLabels(const YoloImages& images,
                                                       const YoloRowFormat& format,
                                                       bool skips_bad_labels,
                                                       const Resources& resources);

}  // namespace framefeed::internal
