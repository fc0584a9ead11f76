#include <numeric>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ToDtypeTest, MakesFloatsInTheSameLayout) {
  const Sample pixel = OnePixel(0, 51, 255);
  const Tensor plain = Pixels(Must(Transformed("{name: ToDtype, dtype: float32}", pixel)), "image");
  EXPECT_THAT(plain.shape(), ElementsAre(1, 1, 3));
  EXPECT_THAT(ValuesOf<float>(plain), ElementsAre(0, 51, 255));
  const Tensor scaled = Pixels(
      Must(Transformed("[ToImage, {name: ToDtype, dtype: float32, scale: true}]", pixel)), "image");
  EXPECT_THAT(scaled.shape(), ElementsAre(3, 1, 1));
  EXPECT_THAT(ValuesOf<float>(scaled), ElementsAre(0, ::testing::FloatEq(0.2F), 1));
}

TEST(ToDtypeTest, EveryLevelSurvivesTheWayThereAndBack) {
  std::vector<uint8_t> levels(256);
  std::iota(levels.begin(), levels.end(), 0);
  for (const char* scale : {"true", "false"}) {
    const std::string yaml = absl::StrCat("[{name: ToDtype, dtype: float32, scale: ", scale,
                                          "}, {name: ToDtype, dtype: uint8, scale: ", scale, "}]");
    EXPECT_THAT(LevelsAfter(yaml, GreyRow(levels)), ElementsAreArray(levels));
  }
}

TEST(ToDtypeTest, RoundsDownAndClamps) {
  const Tensor floats = Tensor::Of(std::vector<float>{-4, 2.9, 3, 300}, {1, 2, 2});
  EXPECT_THAT(ValuesOf<uint8_t>(PixelsAfter("{name: ToDtype, dtype: uint8, input_key: video}",
                                            {{{"video", floats}}})),
              ElementsAre(0, 2, 3, 255));
}

}  // namespace
}  // namespace framefeed::test
