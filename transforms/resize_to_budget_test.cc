#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Shape ShapeWithin(std::string_view budget) {
  return PixelsAfter(absl::StrCat("{name: ResizeToBudget, multiple: 8, ", budget, "}"),
                     CoordinateClip(4, 45, 90))
      .shape();
}

TEST(ResizeToBudgetTest, RoundsToPatchesWithinTheBudget) {
  EXPECT_THAT(ShapeWithin("max_pixels: 5000"), ElementsAre(4, 48, 88, 3));
  EXPECT_THAT(ShapeWithin("max_pixels: 2000"), ElementsAre(4, 24, 56, 3));
  EXPECT_THAT(ShapeWithin("max_pixels: 9000, min_pixels: 6000"), ElementsAre(4, 56, 112, 3));
  EXPECT_THAT(ShapeWithin("max_pixels: 1"), ElementsAre(4, 8, 8, 3));
}

TEST(ResizeToBudgetTest, FramesShareAClipsBudget) {
  EXPECT_THAT(ShapeWithin("max_pixels: 5000, max_clip_pixels: 8000"), ElementsAre(4, 24, 56, 3));
  EXPECT_THAT(ShapeWithin("max_pixels: 5000, max_clip_pixels: 1, min_pixels: 2000"),
              ElementsAre(4, 24, 56, 3));
}

TEST(ResizeToBudgetTest, TheLeastMustNotPassTheMost) {
  EXPECT_TRUE(
      Fails(Transformed("{name: ResizeToBudget, multiple: 8, min_pixels: 2, max_pixels: 1}", {}),
            kInvalid, "min_pixels"));
}

}  // namespace
}  // namespace framefeed::test
