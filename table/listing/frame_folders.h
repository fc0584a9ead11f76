#pragma once

#include <span>
#include <string>
#include <vector>

namespace framefeed::internal {

// The folders among a root's `files` whose images are the frames of a clip, sorted, with "." for
// the root itself. Covers above such folders are no clips. Nor are the thumbnails of `videos`, or
// frames that were extracted beside one of them. All paths start at the root.
std::vector<std::string> FindFrameFolders(std::span<const std::string> files,
                                          std::span<const std::string> videos);

}  // namespace framefeed::internal
