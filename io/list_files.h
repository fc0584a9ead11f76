#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed {

// The files below `root` whose names `wanted` accepts, as sorted relative paths. Links are
// followed, except in circles; names that start with a dot are left out.
absl::StatusOr<std::vector<std::string>> ListFiles(
    const std::filesystem::path& root, const std::function<bool(std::string_view)>& wanted);

}  // namespace framefeed
