#include "framefeed/core/random.h"

#include <map>
#include <vector>

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(RandomTest, IsSplitMix64) {
  Random random(1234567);  // The generator's published test vector.
  EXPECT_EQ(random.Bits(), 6457827717110365317U);
  EXPECT_EQ(random.Bits(), 3203168211198807973U);
  EXPECT_EQ(random.Bits(), 9817491932198370423U);
}

// Stored loader states rely on these, which follow from the vector above by the stated formulas.
TEST(RandomTest, DistributionsArePinned) {
  Random random(1234567);
  EXPECT_EQ(random.Integer(10, 109), 10 + 17);
  EXPECT_DOUBLE_EQ(random.Real(), (3203168211198807973U >> 11) * 0x1p-53);
  EXPECT_EQ(Random(1).Derive(2).Bits(), 10116348427443287449U);
}

TEST(RandomTest, DerivedStreamsIgnoreEarlierDraws) {
  Random used(5);
  used.Bits();
  EXPECT_EQ(used.Derive(1).Bits(), Random(5).Derive(1).Bits());
  EXPECT_NE(used.Derive(1).Derive(2).Bits(), used.Derive(2).Derive(1).Bits());
}

TEST(RandomTest, ShufflesAreUniform) {
  std::map<std::vector<int>, int> counts;
  for (int seed = 0; seed < 6000; ++seed) {
    std::vector<int> items = {0, 1, 2};
    Random(0).Derive(seed).Shuffle(std::span(items));
    ++counts[items];
  }
  ASSERT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 120);
}

}  // namespace
}  // namespace framefeed::test
