#pragma once

#include <filesystem>

namespace framefeed {

// This process's share of the cores, by its affinity, its cgroup's quota, and the number of ranks
// that torchrun, srun, mpirun or Lightning has started on the machine. At least 1. `root` is where
// /proc and /sys are looked for.
int UsableCores(const std::filesystem::path& root = "/");

// The same, with the machine's number of ranks for when no launcher's variable states several.
int UsableCoresAmong(int local_ranks, const std::filesystem::path& root = "/");

}  // namespace framefeed
