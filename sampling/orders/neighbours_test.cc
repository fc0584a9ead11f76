#include "framefeed/sampling/orders/neighbours.h"

#include <cstdlib>
#include <vector>

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(NeighboursTest, AreTheRanksOwnNearVisitsAndAllEquallyLikely) {
  constexpr int kPlaces = 50;
  constexpr int kRanks = 3;
  constexpr int kDraws = 2000;
  const auto epoch = std::make_shared<Arrangement>(Arrangement{.size = kPlaces});
  std::vector<int> times_drawn(kPlaces);
  Random random(0);
  for (int place = 0; place < kPlaces; ++place) {
    const Neighbours neighbours(epoch, place, kRanks);
    EXPECT_EQ(neighbours.visits(), place % kRanks < 2 ? 17 : 16);
    for (int i = 0; i < kDraws; ++i) {
      const int64_t row = neighbours.Draw(10, random);
      ASSERT_EQ(row % kRanks, place % kRanks);
      ASSERT_LE(std::abs(row - place), 5 * kRanks);
      ++times_drawn[row];
    }
  }
  for (const int times : times_drawn) EXPECT_NEAR(times, kDraws, 0.1 * kDraws);
}

}  // namespace
}  // namespace framefeed::test
