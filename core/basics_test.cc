#include <cstdlib>
#include <map>

#include "framefeed/core/cpu_count.h"
#include "framefeed/core/interrupt.h"
#include "framefeed/core/lru_cache.h"
#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(RandomTest, IsSplitMix64) {
  Random random(1234567);  // The generator's published test vector.
  EXPECT_EQ(random.Bits(), 6457827717110365317U);
  EXPECT_EQ(random.Bits(), 3203168211198807973U);
  EXPECT_EQ(random.Bits(), 9817491932198370423U);
}

// Stored loader states rely on these, which follow from the vector above by the stated formulas.
TEST(RandomTest, DistributionsArePinned) {
  Random random(1234567);
  EXPECT_EQ(random.Integer(10, 109), 10 + 17);
  EXPECT_DOUBLE_EQ(random.Real(), (3203168211198807973U >> 11) * 0x1p-53);
  EXPECT_EQ(Random(1).Derive(2).Bits(), 10116348427443287449U);
}

TEST(RandomTest, DerivedStreamsIgnoreEarlierDraws) {
  Random used(5);
  used.Bits();
  EXPECT_EQ(used.Derive(1).Bits(), Random(5).Derive(1).Bits());
  EXPECT_NE(used.Derive(1).Derive(2).Bits(), used.Derive(2).Derive(1).Bits());
}

TEST(RandomTest, ShufflesAreUniform) {
  std::map<std::vector<int>, int> counts;
  for (int seed = 0; seed < 6000; ++seed) {
    std::vector<int> items = {0, 1, 2};
    Random(0).Derive(seed).Shuffle(std::span(items));
    ++counts[items];
  }
  ASSERT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 120);
}

TEST(TensorTest, OversizedShapesAreRefusedBeforeAllocating) {
  EXPECT_TRUE(Fails(Tensor::Allocate(DType::kFloat32, {1 << 20, 1 << 20}), kLimit, "16 GiB"));
  EXPECT_TRUE(Fails(Tensor::Allocate(DType::kUint8, {1 << 30, INT64_MAX}), kLimit, "16 GiB"));
}

TEST(BufferPoolTest, ReusesOnlyWhatWasReturned) {
  std::optional<BufferPool> pool(std::in_place, 1);
  auto held = Must(pool->Acquire(1 << 20));
  const void* const address = held.get();
  const auto other = Must(pool->Acquire(1 << 20));
  EXPECT_NE(other.get(), address);
  held.reset();
  EXPECT_NE(Must(AllocateBuffer(1 << 20)).get(), address);
  EXPECT_EQ(Must(pool->Acquire((1 << 20) - 100)).get(), address);
  pool.reset();
  static_cast<char*>(other.get())[0] = 1;  // It outlives the pool.
}

TEST(LruCacheTest, DropsTheLeastRecentlyUsed) {
  LruCache<int, int> cache;
  for (const int key : {1, 2}) cache.Insert(key, std::make_shared<int>(key), 5, 10);
  ASSERT_NE(cache.Find(1), nullptr);
  cache.Insert(3, std::make_shared<int>(3), 5, 10);
  EXPECT_EQ(cache.Find(2), nullptr);
  EXPECT_EQ(*cache.Find(1), 1);
}

TEST(InterruptTest, AnyEnclosingScopeStops) {
  {
    const InterruptScope outer([] { return true; });
    const InterruptScope inner([] { return false; });
    EXPECT_TRUE(absl::IsCancelled(CheckInterrupt()));
  }
  EXPECT_TRUE(CheckInterrupt().ok());
}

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
