#include "framefeed/datasets/video_clips/video_folder.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/video_clips/label_numbering.h"
#include "framefeed/io/list_files.h"

namespace framefeed::internal {

bool IsVideoName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {
      ".mp4",  ".avi", ".mkv", ".webm", ".mov", ".m4v",  ".ts",  ".mts",  ".m2ts", ".mpg",
      ".mpeg", ".vob", ".flv", ".f4v",  ".wmv", ".asf",  ".ogv", ".3gp",  ".3g2",  ".mxf",
      ".nut",  ".gif", ".y4m", ".ivf",  ".dv",  ".h264", ".264", ".h265", ".265",  ".hevc"};
  return std::ranges::any_of(
      kExtensions, [&](std::string_view end) { return absl::EndsWithIgnoreCase(name, end); });
}

absl::StatusOr<VideoTable> ScanVideoFolder(const std::string& root,
                                           std::span<const std::string> classes) {
  FF_ASSIGN_OR_RETURN(const std::vector<std::string> files, ListFiles(root, IsVideoName));
  if (files.empty()) return InvalidArgument(root, ": there is no video in it or its sub-folders");
  VideoTable table;
  LabelNumbering numbering;
  for (const std::string_view file : files) {
    table.paths.Add(file);
    if (const size_t slash = file.find('/'); slash != std::string_view::npos) {
      table.labels.push_back(numbering.Intern(file.substr(0, slash), 0));
    }
    table.label_ends.push_back(table.labels.size());
  }
  FF_RETURN_IF_ERROR(
      WithContext(numbering.Finish(classes, /*numbers_allowed=*/false, table), root));
  return table;
}

}  // namespace framefeed::internal
