#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(TrivialAugmentWideTest, FiveOfFourteenStepsMoveBoxes) {
  const Sample before = ImageWithBoxes({200, 200}, {{60, 60, 90, 80}});
  int moved = 0;
  for (int seed = 0; seed < 1400; ++seed)
    moved +=
        BoxesIn(Must(Transformed("TrivialAugmentWide", before, seed))) != BoxesIn(before) ? 1 : 0;
  // One strength in 31 is no change.
  EXPECT_NEAR(moved, 500 * 30 / 31.0, 50);
}

}  // namespace
}  // namespace framefeed::test
