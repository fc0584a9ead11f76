#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"
#include "framefeed/datasets/yolo/split_images.h"

namespace framefeed::internal {

struct YoloLabelPaths {
  // For each image, its label file, or nothing. Where folders cannot be listed, it may not exist.
  std::vector<std::string> paths;
  std::vector<std::string> without_image;  // Only for images that are whole folders.
};

// An image's labels lie in the folder that has `labels` for the last `images` of its path, or else
// beside it. Each folder is listed once.
absl::StatusOr<YoloLabelPaths> FindYoloLabels(const YoloImages& images, const Resources& resources);

// Where the convention puts an image's labels.
std::string UsualLabelPathOf(const std::string& image);

}  // namespace framefeed::internal
