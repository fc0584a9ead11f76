#include "framefeed/core/data/tensor.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(TensorTest, OversizedShapesAreRefusedBeforeAllocating) {
  EXPECT_TRUE(Fails(Tensor::Allocate(DType::kFloat32, {1 << 20, 1 << 20}), kLimit, "16 GiB"));
  EXPECT_TRUE(Fails(Tensor::Allocate(DType::kUint8, {1 << 30, INT64_MAX}), kLimit, "16 GiB"));
}

TEST(BufferPoolTest, SpareBuffersOfOtherSizesGiveWay) {
  const BufferPool pool(9);
  const auto mark_after_use = [&](int64_t mebibytes, char mark) {
    return std::exchange(*static_cast<char*>(Must(pool.Acquire(mebibytes << 20)).get()), mark);
  };
  // Fresh memory of these sizes comes from the system, and holds zeros.
  mark_after_use(200, 'a');
  mark_after_use(60, 'b');
  EXPECT_EQ(mark_after_use(200, 'a'), 'a');
  mark_after_use(500, 'c');
  EXPECT_NE(mark_after_use(200, 'a'), 'a');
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
