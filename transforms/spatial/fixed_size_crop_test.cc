#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(FixedSizeCropTest, CropsOneSideAndPadsTheOther) {
  std::set<int> lefts;
  for (int seed = 0; seed < 40; ++seed) {
    const Tensor clip =
        PixelsAfter("{name: FixedSizeCrop, size: 4, fill: 99}", CoordinateClip(1, 3, 6), seed);
    EXPECT_THAT(clip.shape(), ElementsAre(1, 4, 4, 3));
    EXPECT_EQ(OriginOf(clip, 3, 0), std::pair(99, 99));
    lefts.insert(OriginOf(clip, 0, 0).second);
  }
  EXPECT_THAT(lefts, ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace framefeed::test
