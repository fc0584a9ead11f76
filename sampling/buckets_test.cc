#include "framefeed/core/warnings.h"
#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

TEST(BucketsTest, EachFileGoesToTheNearestShapeThatItIsLongEnoughFor) {
  Listed table(5);
  table.shapes = {{{720, 1280}, 100},
                  {{720, 1280}, 20},
                  {{1280, 720}, 100},
                  {{500, 1500}, 9},
                  {{720, 1280}, 1}};
  const internal::WarningCollector collector;
  const auto order = Must(table.Bind(R"({name: Buckets, buckets: [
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

TEST(BucketsTest, StillsTakeOnlyWhatIsTooShortForAClip) {
  Listed table(3);
  table.shapes = {{{500, 500}, 100}, {{500, 500}, 8}, {{720, 1280}, 1}};
  const auto order = Must(table.Bind(R"({name: Buckets, buckets: [
      {size: [480, 832], num_frames: 9}, {size: 640, num_frames: 1}]})"));
  EXPECT_EQ(order->BucketOf(0)->num_frames, 9);
  EXPECT_EQ(order->BucketOf(1)->num_frames, 1);
  EXPECT_EQ(order->BucketOf(2)->num_frames, 1);
}

TEST(BucketsTest, EvaluationLeavesNoFileOut) {
  Listed table(2);
  table.shapes = {{{500, 500}, 100}, {{500, 500}, 8}};
  EXPECT_TRUE(Fails(
      table.Bind("{name: Buckets, buckets: [{size: 64, num_frames: 9}]}", {.evaluation = true}),
      kInvalid, "file 1: it is too short for every bucket"));
}

}  // namespace
}  // namespace framefeed::test
