#include "framefeed/core/threads/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

namespace framefeed {
namespace {

// Lowers `cores` to the quota of one cgroup, in either version's files.
void ApplyQuota(const std::filesystem::path& group, int64_t& cores) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
}

}  // namespace

int UsableCores(const std::filesystem::path& root) {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : std::thread::hardware_concurrency();
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
      continue;
    }
    // A quota anywhere between the mount and the process's own group applies.
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    ApplyQuota(group, cores);
    for (const auto& part : std::filesystem::path(path).relative_path()) {
      ApplyQuota(group /= part, cores);
    }
  }
  if (const char* ranks = std::getenv("LOCAL_WORLD_SIZE")) cores /= std::max(std::atoi(ranks), 1);
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

}  // namespace framefeed
