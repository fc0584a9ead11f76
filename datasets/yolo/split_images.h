#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"
#include "framefeed/datasets/yolo/data_file.h"

namespace framefeed::internal {

struct YoloImages {
  std::vector<std::string> paths;  // Sorted, as Ultralytics has them, and at least one.
  bool are_whole_folders = true;   // False if a list chose any of them.
};

// Finds the images of the split that `file` describes, which was read from `data`. Such files name
// their folders relative to several places, or as they were on another machine. Where that leaves
// two folders to choose from, it is an error that names `root`.
absl::StatusOr<YoloImages> ListYoloImages(const std::string& data, const YoloDataFile& file,
                                          const std::optional<std::string>& root,
                                          const Resources& resources);

// The folder that holds `path`, with an HTTP URL's query. It is "." for a bare name.
std::string FolderOf(std::string_view path);

}  // namespace framefeed::internal
