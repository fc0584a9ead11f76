#pragma once

#include <string_view>

namespace framefeed::internal {

// By its extension, in any letter case.
bool IsVideoName(std::string_view name);

// The kind of file that a dataset lists.
struct Media {
  std::string_view noun;
  bool (*is_name)(std::string_view);
  bool timed;  // Its rows may have a start and an end.
};

inline constexpr Media kVideos = {"video", IsVideoName, true};

}  // namespace framefeed::internal
