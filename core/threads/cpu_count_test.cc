#include "framefeed/core/threads/cpu_count.h"

#include <cstdlib>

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
}

}  // namespace
}  // namespace framefeed::test
