#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomRotationTest, TurnsAnticlockwiseAndMayChangeTheSize) {
  const Sample wide = ImageWithBoxes({2, 5}, {{3, 0, 5, 1}});
  const Sample turned =
      Must(Transformed("{name: RandomRotation, degrees: [90, 90], expand: true}", wide));
  EXPECT_EQ(SizeIn(turned), (Size{5, 2}));
  EXPECT_EQ(OriginOf(Pixels(turned, "image"), 0, 0), std::pair(0, 4));
  EXPECT_THAT(BoxesIn(turned), ElementsAre(ElementsAre(0, 0, 1, 2)));
  EXPECT_EQ(SizeIn(Must(Transformed("{name: RandomRotation, degrees: 45}", wide))), (Size{2, 5}));
}

}  // namespace
}  // namespace framefeed::test
