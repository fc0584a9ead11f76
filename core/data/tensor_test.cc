#include "framefeed/core/data/tensor.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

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

}  // namespace
}  // namespace framefeed::test
