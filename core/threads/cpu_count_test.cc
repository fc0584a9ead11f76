#include "framefeed/core/threads/cpu_count.h"

#include <cstdlib>
#include <map>
#include <string>

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(CpuCountTest, HonoursQuotasAndLocalRanks) {
  const int all = UsableCores(ScratchPath("none/"));
  WriteScratch("v2/proc/self/cgroup", "0::/job/task\n");
  WriteScratch("v2/sys/fs/cgroup/job/task/cpu.max", "max 100000\n");
  EXPECT_EQ(UsableCores(ScratchPath("v2/")), all);
  WriteScratch("v2/sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  EXPECT_EQ(UsableCores(ScratchPath("v2/")), 1);
  WriteScratch("v1/proc/self/cgroup", "5:memory:/x\n4:cpu,cpuacct:/x\n");
  WriteScratch("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  WriteScratch("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(UsableCores(ScratchPath("v1/")), 1);
  setenv("LOCAL_WORLD_SIZE", "2", 1);
  EXPECT_EQ(UsableCores(ScratchPath("none/")), std::max(all / 2, 1));
  unsetenv("LOCAL_WORLD_SIZE");
}

TEST(CpuCountTest, DividesWhatLaunchersHaveNotDivided) {
  const int all = UsableCores(ScratchPath("none/"));
  const int half = std::max(all / 2, 1);
  const auto cores_with = [](const std::map<std::string, std::string>& variables,
                             const char* root = "none/", int local_ranks = 1) {
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    const int cores = UsableCoresAmong(local_ranks, ScratchPath(root));
    for (const auto& [name, value] : variables) unsetenv(name.c_str());
    return cores;
  };
  EXPECT_EQ(cores_with({}, "none/", 2), half);
  EXPECT_EQ(cores_with({{"WORLD_SIZE", "2"}, {"MASTER_ADDR", "127.0.0.1"}}), half);
  EXPECT_EQ(cores_with({{"WORLD_SIZE", "2"}, {"MASTER_ADDR", "node7"}}), all);

  for (const auto& [node, cores] : {std::pair{"0", all}, {"2", all}, {"3", half}, {"4", all}}) {
    EXPECT_EQ(cores_with({{"SLURM_STEP_TASKS_PER_NODE", "1(x3),2,1"},
                          {"SLURM_NODEID", node},
                          {"SLURM_CPUS_ON_NODE", std::to_string(all)}}),
              cores);
  }
  // Each of these ranks is bound to half of the job's cores already.
  EXPECT_EQ(cores_with({{"SLURM_STEP_TASKS_PER_NODE", "2"},
                        {"SLURM_CPUS_ON_NODE", std::to_string(2 * all)}},
                       "none/", 2),
            all);
  const std::string online = "0-" + std::to_string(2 * all - 2) + ",9000\n";
  WriteScratch("large/sys/devices/system/cpu/online", online);
  WriteScratch("container/sys/devices/system/cpu/online", online);
  WriteScratch("container/sys/fs/cgroup/cpuset.cpus.effective", "4,6\n");
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    EXPECT_EQ(cores_with({{name, "2"}}, "large/"), all);
    EXPECT_EQ(cores_with({{name, "4"}}, "large/"), half);
    EXPECT_EQ(cores_with({{name, "2"}}, "container/"), 1);
  }
}

}  // namespace
}  // namespace framefeed::test
