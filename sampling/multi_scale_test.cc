#include <algorithm>

#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

TEST(MultiScaleTest, VisitsEachSampleOnceAndDrawsASizeForEachStep) {
  const auto order =
      Must(Listed(4001).Bind("{name: MultiScale, sizes: [64, 32, 64, 64]}", {.batch_size = 2}));
  const Arrangement epoch = order->Arrange(Random(1), 2);
  EXPECT_THAT(VisitsOf(epoch, 4001), ::testing::Each(1));
  ASSERT_EQ(epoch.steps.size(), 1001);
  EXPECT_EQ(epoch.steps.back().visits, 1);
  ASSERT_EQ(epoch.buckets.size(), 2);
  EXPECT_EQ(epoch.buckets[0].size, (Size{32, 32}));
  EXPECT_NEAR(std::ranges::count(epoch.steps, 0, &Arrangement::Step::bucket), 250, 50);
  EXPECT_EQ(order->BucketOf(0)->size, (Size{64, 64}));
}

}  // namespace
}  // namespace framefeed::test
