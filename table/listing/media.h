#pragma once

#include <string_view>

#include "framefeed/io/media_names.h"

namespace framefeed::internal {

// The kind of file that a dataset lists.
struct Media {
  std::string_view noun;
  bool (*is_name)(std::string_view);
  bool timed;  // Its rows may have a start and an end.
};

inline constexpr Media kVideos = {"video", IsVideoName, true};

}  // namespace framefeed::internal
