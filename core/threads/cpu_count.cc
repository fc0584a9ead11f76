#include "framefeed/core/threads/cpu_count.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

namespace framefeed {
namespace {

constexpr int64_t kUnlimited = INT64_MAX;

std::string Variable(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : "";
}

int64_t NumberIn(const std::string& text) { return std::strtoll(text.c_str(), nullptr, 10); }

// The size of a list such as "0-3,8", or kUnlimited if the file holds none.
int64_t CoresListedIn(const std::filesystem::path& path) {
  int64_t cores = 0;
  std::ifstream file(path);
  for (std::string range; std::getline(file >> std::ws, range, ',');) {
    const size_t dash = range.find('-');
    cores += dash == std::string::npos ? 1 : NumberIn(range.substr(dash + 1)) - NumberIn(range) + 1;
  }
  return cores > 0 ? cores : kUnlimited;
}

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

int64_t Quota(const std::filesystem::path& root) {
  int64_t cores = kUnlimited;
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
  return cores;
}

// This node's entry in srun's list of task counts, such as "4(x2),3". It is 0 without one.
int64_t SlurmTasks() {
  int64_t node = NumberIn(Variable("SLURM_NODEID"));
  std::istringstream list(Variable("SLURM_STEP_TASKS_PER_NODE"));
  for (std::string entry; node >= 0 && std::getline(list, entry, ',');) {
    const size_t times = entry.find("(x");
    node -=
        times == std::string::npos ? 1 : std::max<int64_t>(NumberIn(entry.substr(times + 2)), 1);
    if (node < 0) return NumberIn(entry);
  }
  return 0;
}

// The cores of the machine that the job has, whichever of them this process is bound to.
int64_t CoresOfJob(const std::filesystem::path& root) {
  if (const int64_t cores = NumberIn(Variable("SLURM_CPUS_ON_NODE")); cores > 0) return cores;
  return std::min({CoresListedIn(root / "sys/devices/system/cpu/online"),
                   CoresListedIn(root / "sys/fs/cgroup/cpuset.cpus.effective"),
                   CoresListedIn(root / "sys/fs/cgroup/cpuset/cpuset.effective_cpus")});
}

struct LocalRanks {
  int64_t count = 1;
  // srun and mpirun may give each rank cores of its own, which must not be divided again.
  bool may_be_bound = false;
};

// The launchers are asked from the innermost outwards, since srun may start any of the others.
LocalRanks LaunchedLocalRanks(int otherwise) {
  if (const int64_t count = NumberIn(Variable("LOCAL_WORLD_SIZE")); count > 1) return {count};
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE"}) {
    if (const int64_t count = NumberIn(Variable(name)); count > 1) return {count, true};
  }
  if (const int64_t count = SlurmTasks(); count > 1) return {count, true};
  // Lightning states only the whole number, and ranks that meet at loopback share one machine.
  const std::string address = Variable("MASTER_ADDR");
  const bool is_loopback = address == "127.0.0.1" || address == "localhost";
  return {std::max<int64_t>({is_loopback ? NumberIn(Variable("WORLD_SIZE")) : 1, otherwise, 1})};
}

}  // namespace

int UsableCores(const std::filesystem::path& root) { return UsableCoresAmong(1, root); }

int UsableCoresAmong(int local_ranks, const std::filesystem::path& root) {
  cpu_set_t allowed;
  const int64_t own = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : std::thread::hardware_concurrency();
  const LocalRanks ranks = LaunchedLocalRanks(local_ranks);
  const int64_t of_job = ranks.may_be_bound ? CoresOfJob(root) : kUnlimited;
  const int64_t shared = std::min(of_job == kUnlimited ? own : of_job, Quota(root));
  return static_cast<int>(std::max<int64_t>(std::min(own, shared / ranks.count), 1));
}

}  // namespace framefeed
