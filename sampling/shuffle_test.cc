#include "framefeed/tests/support/tables.h"

namespace framefeed::test {
namespace {

TEST(ShuffleTest, IsAPermutationDecidedByItsDraws) {
  const auto order = Must(Listed(50).Bind("Shuffle"));
  EXPECT_THAT(VisitsOf(order->Arrange(Random(1), 1), 50), ::testing::Each(1));
  EXPECT_EQ(order->Arrange(Random(1), 1).indices, order->Arrange(Random(1), 3).indices);
  EXPECT_NE(order->Arrange(Random(1), 1).indices, order->Arrange(Random(2), 1).indices);
  EXPECT_EQ(Must(Listed(50).Bind("Sequential"))->Arrange(Random(1), 1).IndexAt(17), 17);
}

TEST(ShuffleTest, SequentialCutsTheRowsIntoRunsThatTakeTurns) {
  const auto order = Must(Listed(11).Bind("{name: Sequential, runs: 2}"));
  const Arrangement epoch = order->Arrange(Random(1), /*ranks=*/2);
  std::vector<int64_t> indices(epoch.size);
  for (int64_t place = 0; place < epoch.size; ++place) indices[place] = epoch.IndexAt(place);
  EXPECT_THAT(indices, ElementsAre(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8));
  EXPECT_EQ(order->Arrange(Random(1), /*ranks=*/9).IndexAt(10), 10);
}

}  // namespace
}  // namespace framefeed::test
