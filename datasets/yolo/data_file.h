#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// The numbers that follow the box in each row of a label file.
struct KeypointShape {
  int points = 0;   // 0 if the dataset has no keypoints.
  int numbers = 0;  // For each point: 2, or 3 with a visibility.
};

// What YOLO's data.yaml says about one split.
struct YoloDataFile {
  std::string path;                  // Where the entries start. It may be empty.
  std::vector<std::string> entries;  // Folders of images, and text files that list images.
  int64_t class_count = 0;
  std::vector<std::string> names;  // Empty if the file gives only their number.
  KeypointShape keypoints;
  std::vector<int> flip_idx;  // As written, so it may not fit the keypoints.
  bool is_from_roboflow = false;
};

// The splits val, valid and validation stand in for each other. Unknown keys are ignored, and the
// script under `download` is never run.
absl::StatusOr<YoloDataFile> ParseYoloDataFile(std::string_view bytes, const std::string& split);

}  // namespace framefeed::internal
