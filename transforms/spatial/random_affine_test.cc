#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomAffineTest, TurnsClockwiseWithItsBoxes) {
  const Sample sample = Must(Transformed("{name: RandomAffine, degrees: [90, 90]}",
                                         ImageWithBoxes({4, 4}, {{0, 0, 2, 1}})));
  EXPECT_EQ(OriginOf(Pixels(sample, "image"), 1, 3), std::pair(0, 1));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(3, 0, 4, 2)));
}

TEST(RandomAffineTest, FillsWhatComesFromOutsideAndDropsWhatLeaves) {
  EXPECT_THAT(LevelsAfter("{name: RandomAffine, degrees: 0, scale: [0.5, 0.5], fill: 9}",
                          GreyRow({5, 5, 5, 5})),
              ElementsAre(9, 5, 5, 9));
  const Sample sample =
      Must(Transformed("{name: RandomAffine, degrees: 0, scale: [2, 2], center: [0, 0]}",
                       ImageWithBoxes({8, 8}, {{5, 5, 6, 6}, {1, 1, 2, 5}})));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(2, 2, 4, 8)));
  EXPECT_THAT(LabelsIn(sample), ElementsAre(1));
}

}  // namespace
}  // namespace framefeed::test
