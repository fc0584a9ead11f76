#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(AutoAugmentTest, BoxesMoveAsOftenAsThePolicyWarps) {
  const Sample before = ImageWithBoxes({200, 200}, {{60, 60, 90, 80}});
  int moved = 0;
  for (int seed = 0; seed < 1000; ++seed)
    moved += BoxesIn(Must(Transformed("AutoAugment", before, seed))) != BoxesIn(before) ? 1 : 0;
  // Seven of ImageNet's 25 pairs have a warp, and their probabilities add up to 4.2.
  EXPECT_NEAR(moved, 1000 * 4.2 / 25, 40);
}

}  // namespace
}  // namespace framefeed::test
