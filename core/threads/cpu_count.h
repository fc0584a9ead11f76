#pragma once

#include <filesystem>

namespace framefeed {

// The cores that this process may use: its affinity, capped by its cgroup's quota and divided by
// LOCAL_WORLD_SIZE. At least 1. `root` is where /proc and /sys are looked for.
int UsableCores(const std::filesystem::path& root = "/");

}  // namespace framefeed
