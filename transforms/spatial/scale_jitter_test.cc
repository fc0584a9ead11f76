#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ScaleJitterTest, FitsTheTargetAndThenScales) {
  const Sample before = ImageWithBoxes({10, 20}, {{0, 0, 10, 5}});
  const Sample after = Must(
      Transformed("{name: ScaleJitter, target_size: [80, 100], scale_range: [0.5, 0.5]}", before));
  EXPECT_EQ(SizeIn(after), (Size{20, 40}));
  EXPECT_THAT(BoxesIn(after), ElementsAre(ElementsAre(0, 0, 20, 10)));
  EXPECT_EQ(SizeIn(Must(Transformed("{name: ScaleJitter, target_size: 1}", before))).height, 1);
  EXPECT_TRUE(
      Fails(Transformed("{name: ScaleJitter, target_size: 9, scale_range: [1e30, 1e30]}", before),
            kLimit, ""));
}

}  // namespace
}  // namespace framefeed::test
