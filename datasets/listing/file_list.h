#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/datasets/listing/file_table.h"
#include "framefeed/datasets/listing/media.h"

namespace framefeed::internal {

// As in VideoClipsOptions.
struct ListOptions {
  std::vector<std::string> columns;
  std::vector<std::string> classes;
  bool multi_label = false;
  Media media = kVideos;
};

// Reads a list of files as docs/datasets.md describes it. Errors give the line, and warnings
// the list's `name`.
absl::StatusOr<FileTable> ParseFileList(std::string_view text, const ListOptions& options,
                                        const std::string& name = "");

}  // namespace framefeed::internal
