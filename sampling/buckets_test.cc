#include "framefeed/core/warnings.h"
#include "framefeed/tests/support/populations.h"

namespace framefeed::test {
namespace {

TEST(BucketsTest, EachFileGoesToTheNearestShapeThatItIsLongEnoughFor) {
  Listed population(5);
  population.shapes = {{{720, 1280}, 100},
                       {{720, 1280}, 20},
                       {{1280, 720}, 100},
                       {{500, 1500}, 9},
                       {{720, 1280}, 1}};
  const internal::WarningCollector collector;
  const auto order = Must(population.Bind(R"({name: Buckets, buckets: [
      {size: [480, 832], num_frames: 49, batch_size: 2}, {size: [480, 832], num_frames: 9, batch_size: 3},
      {size: [832, 480], num_frames: 9}]})"));
  EXPECT_EQ(order->BucketOf(0)->num_frames, 49);
  EXPECT_EQ(order->BucketOf(1)->num_frames, 9);
  EXPECT_EQ(order->BucketOf(2)->size, (Size{832, 480}));
  EXPECT_EQ(order->BucketOf(3)->size, (Size{480, 832}));
  const Arrangement epoch = order->Arrange(Random(0), 1);
  EXPECT_THAT(VisitsOf(epoch, 5), ElementsAre(1, 1, 1, 1, 0));
  EXPECT_EQ(epoch.steps.size(), 3);
  ASSERT_EQ(collector.warnings().size(), 1);
  EXPECT_EQ(collector.warnings()[0].path, "file 4");
}

}  // namespace
}  // namespace framefeed::test
