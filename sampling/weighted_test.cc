#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

TEST(WeightedTest, BalancesClasses) {
  Listed table(4);
  EXPECT_TRUE(Fails(table.Bind("{name: Weighted, balance_classes: true}"), kInvalid,
                    "needs a dataset with a label"));
  table.labels = {0, 1, 0, 0};
  const auto order =
      Must(table.Bind("{name: Weighted, balance_classes: true, samples_per_epoch: 60}"));
  EXPECT_THAT(VisitsOf(order->Arrange(Random(1), 1), 4), ElementsAre(10, 30, 10, 10));
}

TEST(WeightedTest, FollowsAColumnOverManyEpochs) {
  Listed table(4);
  table.numbers = {1, 0, 2, 7};
  const auto order = Must(table.Bind("{name: Weighted, column: weight}"));
  std::vector<int> totals(4);
  for (int epoch = 0; epoch < 1000; ++epoch) {
    for (const int64_t index : order->Arrange(Random(epoch), 1).indices) ++totals[index];
  }
  for (int index = 0; index < 4; ++index)
    EXPECT_NEAR(totals[index], 400 * table.numbers[index], 50);
  EXPECT_EQ(totals[1], 0);
  table.numbers[2] = -1;
  EXPECT_TRUE(
      Fails(table.Bind("{name: Weighted, column: weight}"), kInvalid, "file 2: its weight is -1"));
}

}  // namespace
}  // namespace framefeed::test
