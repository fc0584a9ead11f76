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

TEST(SanitizeBoundingBoxesTest, DropsBoxesByTheShareThatIsLeftAndByTheirShape) {
  // The picture holds a twentieth of the first box, and half of the second.
  const auto kept = [](const std::string& step) {
    return LabelsIn(Must(Transformed(
        step, ImageWithBoxes({20, 20}, {{15, 0, 115, 10}, {18, 0, 22, 4}, {0, 0, 20, 2}}))));
  };
  EXPECT_THAT(kept("SanitizeBoundingBoxes"), ElementsAre(0, 1, 2));
  EXPECT_THAT(kept("{name: SanitizeBoundingBoxes, min_visibility: 0.1}"), ElementsAre(1, 2));
  EXPECT_THAT(kept("{name: SanitizeBoundingBoxes, min_visibility: 1}"), ElementsAre(2));
  EXPECT_THAT(kept("{name: SanitizeBoundingBoxes, max_aspect_ratio: 9}"), ElementsAre(0, 1));
}

}  // namespace
}  // namespace framefeed::test
