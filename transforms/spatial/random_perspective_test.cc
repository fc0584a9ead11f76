#include <cmath>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomPerspectiveTest, ABoxHoldsThePixelsOfItsObjectAtAnyScale) {
  for (int seed = 0; seed < 40; ++seed) {
    const Sample sample = Must(Transformed(
        "{name: RandomPerspective, distortion_scale: 1, p: 1, interpolation: nearest, fill: 255}",
        ImageWithBoxes({60, 80}, {{10, 20, 70, 50}}), seed));
    const Tensor pixels = Pixels(sample, "image");
    const auto [left, top, right, bottom] = BoxesIn(sample).at(0);
    for (int i = 0; i < 60 * 80; ++i) {
      const auto [y, x] = std::div(i, 80);
      const auto [row, column] = OriginOf(pixels, y, x);
      if (row < 20 || row >= 50 || column < 10 || column >= 70) continue;
      ASSERT_TRUE(x + 0.51 > left && x + 0.49 < right && y + 0.51 > top && y + 0.49 < bottom)
          << seed;
    }
    EXPECT_TRUE(std::isnan(std::get<Picture>(sample.fields.at("image")).matrix().xx));
  }
}

TEST(RandomPerspectiveTest, LeavesAPictureThatCannotSlant) {
  EXPECT_THAT(LevelsAfter("{name: RandomPerspective, p: 1}", GreyRow({1, 2, 3, 4})),
              ElementsAre(1, 2, 3, 4));
}

}  // namespace
}  // namespace framefeed::test
