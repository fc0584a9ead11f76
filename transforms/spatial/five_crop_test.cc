#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(FiveCropTest, TakesTheCornersAndThenTheMiddle) {
  const Tensor views = PixelsAfter("{name: FiveCrop, size: [2, 3]}", CoordinateClip(1, 7, 10));
  ASSERT_THAT(views.shape(), ElementsAre(5, 1, 2, 3, 3));
  // Halves are rounded to the even number, as in Python.
  const std::pair<int, int> origins[] = {{0, 0}, {0, 7}, {5, 0}, {5, 7}, {2, 4}};
  for (int view = 0; view < 5; ++view) EXPECT_EQ(OriginOf(views.Row(view), 0, 0), origins[view]);
}

TEST(FiveCropTest, RefusesWhatCannotBeCropped) {
  EXPECT_TRUE(Fails(Transformed("{name: FiveCrop, size: 8}", CoordinateImage(7, 10)), kInvalid,
                    "does not fit the 10x7 picture"));
  EXPECT_TRUE(
      Fails(Transformed("{name: FiveCrop, size: 2}", ImageWithBoxes({4, 4}, {{0, 0, 2, 2}})),
            kInvalid, "boxes cannot follow"));
}

}  // namespace
}  // namespace framefeed::test
