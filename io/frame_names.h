#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/resources.h"

namespace framefeed::internal {

// The files directly in `folder` that `wanted` accepts, in the order in which they play. That is
// natural order, except that names such as 0.25.png and 0.5.png go by their times. It is an error
// if such names could as well be two counters, as in 1.9.png and 1.12.png.
absl::StatusOr<std::vector<std::string>> ListFrames(
    const std::string& folder, const std::function<bool(std::string_view)>& wanted,
    const Resources& resources);

}  // namespace framefeed::internal
