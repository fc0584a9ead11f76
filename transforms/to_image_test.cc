#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ToImageTest, KeepsLevelsAndPutsTheChannelsFirst) {
  const Tensor image = Pixels(Must(Transformed("ToImage", CoordinateImage(2, 3))), "image");
  EXPECT_THAT(image.shape(), ElementsAre(3, 2, 3));
  EXPECT_THAT(ValuesOf<uint8_t>(image.Row(1)), ElementsAre(0, 1, 2, 0, 1, 2));
  const Tensor clip = PixelsAfter("[ToImage, {name: RandomInvert, p: 1}]", CoordinateClip(4, 1, 2));
  EXPECT_THAT(clip.shape(), ElementsAre(4, 3, 1, 2));
  EXPECT_THAT(ValuesOf<uint8_t>(clip.Row(3)), ElementsAre(255, 255, 255, 254, 252, 252));
}

}  // namespace
}  // namespace framefeed::test
