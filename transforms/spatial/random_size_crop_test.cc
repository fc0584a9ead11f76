#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomSizeCropTest, DrawsEverySizeThatFits) {
  std::set<std::pair<int, int>> sizes;
  for (int seed = 0; seed < 40; ++seed) {
    const Size size = SizeIn(Must(Transformed("{name: RandomSizeCrop, min_size: 4, max_size: 6}",
                                              CoordinateImage(3, 9), seed)));
    sizes.emplace(size.height, size.width);
  }
  EXPECT_THAT(sizes, ElementsAre(std::pair(3, 4), std::pair(3, 5), std::pair(3, 6)));
  EXPECT_TRUE(Fails(Transformed("{name: RandomSizeCrop, min_size: 4, max_size: 3}", {}), kInvalid,
                    "min_size"));
}

}  // namespace
}  // namespace framefeed::test
