#pragma once

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/datasets/video_clips/video_table.h"

namespace framefeed::internal {

// By its extension, in any letter case.
bool IsVideoName(std::string_view name);

// The videos below `root`, each labelled by its first sub-folder.
absl::StatusOr<VideoTable> ScanVideoFolder(const std::string& root,
                                           std::span<const std::string> classes);

}  // namespace framefeed::internal
