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

}  // namespace
}  // namespace framefeed::test
