#pragma once

#include <map>
#include <set>
#include <string>

#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// From YouTube-VOS's meta.json: by video, the stems of the frames that any of its objects lists.
absl::StatusOr<std::map<std::string, std::set<std::string>>> ParseYouTubeMeta(
    const ByteSource& source);

}  // namespace framefeed::internal
