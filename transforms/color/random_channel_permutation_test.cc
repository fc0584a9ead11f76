#include <map>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomChannelPermutationTest, DrawsEachOfTheSixOrders) {
  std::map<std::vector<uint8_t>, int> orders;
  for (int seed = 0; seed < 600; ++seed) {
    const Sample sample = Must(Transformed("RandomChannelPermutation", OnePixel(1, 2, 3), seed));
    ++orders[ValuesOf<uint8_t>(Pixels(sample, "image"))];
  }
  EXPECT_EQ(orders.size(), 6);
  for (const auto& [order, count] : orders) {
    EXPECT_THAT(order, ::testing::UnorderedElementsAre(1, 2, 3));
    EXPECT_NEAR(count, 100, 35);
  }
}

}  // namespace
}  // namespace framefeed::test
