#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomZoomOutTest, BoxesFollowThePictureOnItsCanvas) {
  std::set<float> lefts;
  for (int seed = 0; seed < 30; ++seed) {
    const Sample sample =
        Must(Transformed("{name: RandomZoomOut, side_range: [2, 2], p: 1, fill: 99}",
                         ImageWithBoxes({4, 3}, {{1, 2, 2, 3}}), seed));
    EXPECT_EQ(SizeIn(sample), (Size{8, 6}));
    const BoxFormat::Box box = BoxesIn(sample)[0];
    EXPECT_EQ(OriginOf(Pixels(sample, "image"), box[1], box[0]), std::pair(2, 1));
    lefts.insert(box[0]);
  }
  EXPECT_THAT(lefts, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace framefeed::test
