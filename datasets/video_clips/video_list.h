#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/video_clips/video_table.h"

namespace framefeed::internal {

// As in VideoClipsOptions.
struct ListOptions {
  std::vector<std::string> columns;
  std::vector<std::string> classes;
  bool multi_label = false;
};

// Reads a list of videos as docs/datasets.md describes it. Errors give the line.
absl::StatusOr<VideoTable> ParseVideoList(std::string_view text, const ListOptions& options);

}  // namespace framefeed::internal
