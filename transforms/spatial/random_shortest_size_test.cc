#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomShortestSizeTest, DrawsEachSideAndKeepsTheLimit) {
  std::set<std::pair<int, int>> sizes;
  for (int seed = 0; seed < 30; ++seed) {
    const Size size =
        SizeIn(Must(Transformed("{name: RandomShortestSize, min_size: [4, 16, 64], max_size: 40}",
                                CoordinateImage(8, 16), seed)));
    sizes.emplace(size.height, size.width);
  }
  EXPECT_THAT(sizes, ElementsAre(std::pair(4, 8), std::pair(16, 32), std::pair(20, 40)));
}

}  // namespace
}  // namespace framefeed::test
