#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(SanitizeBoundingBoxesTest, DropsThinSmallAndOutlyingBoxesWithTheirLabels) {
  const Sample sample = Must(Transformed(
      "{name: SanitizeBoundingBoxes, min_size: 2, min_area: 6}",
      ImageWithBoxes({9, 9},
                     {{0, 0, 1, 9}, {0, 0, 2, 2}, {1, 1, 3, 4}, {8, 0, 20, 9}, {5, 5, 20, 9}})));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(1, 1, 3, 4), ElementsAre(5, 5, 9, 9)));
  EXPECT_THAT(LabelsIn(sample), ElementsAre(2, 4));
  EXPECT_TRUE(Fails(Transformed("SanitizeBoundingBoxes", GreyRow({0})), kInvalid, "no boxes"));
}

}  // namespace
}  // namespace framefeed::test
