#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/yolo/data_file.h"

namespace framefeed::internal {

// How far a coordinate may lie outside its image, as a share of the side. Ultralytics allows this.
inline constexpr float kYoloSlack = 0.01F;

// One row of a label file. Coordinates are shares of the image's width and height.
struct YoloObject {
  bool ReachesOutside() const {
    const auto [x, y, width, height] = box;
    return std::max(std::abs(x - 0.5F) + width / 2, std::abs(y - 0.5F) + height / 2) >
           0.5F + kYoloSlack;
  }

  int32_t label = 0;
  std::array<float, 4> box = {};      // The centre's x and y, the width and the height.
  std::vector<float> polygon = {};    // The x and y of each corner. Empty for a box.
  std::vector<float> keypoints = {};  // The x, y and visibility of each. Unseen ones are all 0.
};

struct YoloLabelFile {
  std::vector<YoloObject> objects;
  // A message for each row that is left out, because it repeats another or has no area.
  std::vector<std::string> left_out;
};

// What the rows of a dataset's label files may hold.
struct YoloRowFormat {
  int64_t class_count = 0;
  KeypointShape shape;
  // Every row must then have keypoints. Otherwise those of a row are skipped.
  bool with_keypoints = false;
};

// Fails at the first bad row, and names its line.
absl::StatusOr<YoloLabelFile> ParseYoloLabelFile(std::string_view bytes,
                                                 const YoloRowFormat& format);

}  // namespace framefeed::internal
