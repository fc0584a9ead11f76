#pragma once

#include <string>
#include <vector>

#include "framefeed/io/hub/hub_path.h"

namespace framefeed::internal {

// As FileSystem::List.
absl::StatusOr<std::vector<std::string>> ListHubFolder(const HubPath& folder, bool recursive);

}  // namespace framefeed::internal
