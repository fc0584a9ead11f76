#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomApplyTest, AppliesAllOrNoneAsOftenAsAsked) {
  int applied = 0;
  for (int seed = 0; seed < 500; ++seed) {
    const Tensor clip = PixelsAfter(
        "{name: RandomApply, p: 0.8, transforms: [{name: RandomHorizontalFlip, p: 1}, {name: "
        "CenterCrop, size: 2}]}",
        CoordinateClip(1, 4, 4), seed);
    const bool cropped = clip.shape()[1] == 2;
    EXPECT_EQ(OriginOf(clip, 0, 0), cropped ? std::pair(1, 2) : std::pair(0, 0));
    applied += static_cast<int>(cropped);
  }
  EXPECT_NEAR(applied, 400, 30);
}

}  // namespace
}  // namespace framefeed::test
