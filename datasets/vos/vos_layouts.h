#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framefeed/datasets/vos/vos_video.h"
// The videos of each benchmark's folder layout, sorted by name.

namespace framefeed::internal {

using VosVideos = absl::StatusOr<std::vector<VosFolders>>;

// Whether a video file may stand in place of a folder of frames that has its stem as a name.
enum class VideoFiles { kNo, kYes };

// JPEGImages/VIDEO and Annotations/VIDEO. The frames that have masks are the ones to save.
VosVideos ListPlainVos(const std::string& root, VideoFiles files = VideoFiles::kNo);

// The videos that ImageSets/`image_set` names, or else all. Without a resolution, 480p for a size
// of 480, and otherwise the full one.
VosVideos ListDavis(const std::string& root, const std::optional<std::string>& image_set, int size,
                    std::optional<std::string> resolution = {}, VideoFiles files = VideoFiles::kNo);

VosVideos ListYouTubeVos(const std::string& root, const std::string& split,
                         VideoFiles files = VideoFiles::kNo);

}  // namespace framefeed::internal
