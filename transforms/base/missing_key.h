#pragma once

#include <string_view>

#include "framefeed/core/status.h"
#include "framefeed/core/status_marks.h"

namespace framefeed::internal {

// Python raises it as a KeyError too.
inline absl::Status MissingKey(std::string_view owner, std::string_view key) {
  return Marked(InvalidArgument(owner, " has no '", key, "'"), Mark::kMissingKey);
}

}  // namespace framefeed::internal
