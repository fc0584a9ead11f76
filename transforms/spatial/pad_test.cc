#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(PadTest, AddsEachMarginAndShiftsBoxes) {
  const Sample sample = Must(
      Transformed("{name: Pad, padding: [1, 2, 3, 4]}", ImageWithBoxes({5, 5}, {{0, 0, 1, 1}})));
  EXPECT_EQ(SizeIn(sample), (Size{11, 9}));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(1, 2, 2, 3)));
  EXPECT_THAT(LevelsAfter("{name: Pad, padding: [1, 0], fill: 9}", GreyRow({1, 2})),
              ElementsAre(9, 1, 2, 9));
  EXPECT_THAT(LevelsAfter("{name: Pad, padding: [1, 0], padding_mode: reflect}", GreyRow({1, 2})),
              ElementsAre(2, 1, 2, 1));
}

}  // namespace
}  // namespace framefeed::test
