#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomErasingTest, PaintsOneRectangleOfTheAskedShape) {
  const Sample sample = Must(Transformed(
      "{name: RandomErasing, p: 1, scale: [0.08, 0.08], ratio: [2, 2], value: [200, 201, 202]}",
      CoordinateImage(20, 20)));
  const std::vector<uint8_t> levels = ValuesOf<uint8_t>(Pixels(sample, "image"));
  const int64_t first = std::ranges::find(levels, 200) - levels.begin();
  EXPECT_EQ(std::ranges::count(levels, 200), 8 * 4);
  const int64_t last = first + int64_t{7 * 20 + 3} * 3;
  EXPECT_THAT(std::span(levels).subspan(last, 3), ElementsAre(200, 201, 202));
}

TEST(RandomErasingTest, EachFrameGetsItsOwnNormalNoiseInOnePlace) {
  const Tensor clip = PixelsAfter(
      "[VideoToTensor, {name: Normalize, mean: -100, std: 1}, {name: RandomErasing, p: 1, scale: "
      "[0.25, 0.25], ratio: [1, 1], value: random}]",
      CoordinateClip(2, 100, 100));
  const std::vector<float> first = ValuesOf<float>(clip.Row(0).Row(0));
  const std::vector<float> second = ValuesOf<float>(clip.Row(0).Row(1));
  double squares = 0;
  double products = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    ASSERT_EQ(first[i] < 50, second[i] < 50);
    if (first[i] >= 50) continue;
    squares += first[i] * first[i];
    products += first[i] * second[i];
  }
  EXPECT_NEAR(squares / 2500, 1, 0.1);
  EXPECT_NEAR(products / 2500, 0, 0.1);
}

TEST(RandomErasingTest, RefusesValuesThatItCannotPaint) {
  EXPECT_TRUE(Fails(Transformed("{name: RandomErasing, value: noise}", GreyRow({0})), kInvalid,
                    "numbers or random"));
  EXPECT_TRUE(Fails(Transformed("{name: RandomErasing, value: -1}", GreyRow({0})), kInvalid,
                    "from 0 to 255"));
}

}  // namespace
}  // namespace framefeed::test
