#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(GrayscaleTest, GivesTheLumaInOneChannelOrThree) {
  const Tensor one = Pixels(Must(Transformed("Grayscale", OnePixel(200, 100, 10))), "image");
  EXPECT_THAT(one.shape(), ElementsAre(1, 1, 1));
  EXPECT_THAT(ValuesOf<uint8_t>(one), ElementsAre(120));
  const Sample three =
      Must(Transformed("{name: Grayscale, num_output_channels: 3}", OnePixel(200, 100, 10)));
  EXPECT_THAT(ValuesOf<uint8_t>(Pixels(three, "image")), ElementsAre(120, 120, 120));
  EXPECT_TRUE(
      Fails(Transformed("{name: Grayscale, num_output_channels: 2}", three), kInvalid, "1 or 3"));
}

TEST(GrayscaleTest, WorksOnEachViewAndFrameBetweenOtherSteps) {
  const Tensor grey = PixelsAfter(
      "[{name: CenterCrop, size: 4, num_crops: 2}, VideoToTensor, Grayscale, "
      "{name: RandomHorizontalFlip, p: 1}]",
      CoordinateClip(3, 4, 10));
  ASSERT_THAT(grey.shape(), ElementsAre(2, 1, 3, 4, 4));
  // The second view's last column is column 9 of the clip.
  EXPECT_NEAR(grey.Row(1).Row(0).Row(2).Row(3).values<float>()[0],
              (0.2989 * 3 + 0.587 * 9 + 0.114 * 2) / 255, 1e-6);
}

}  // namespace
}  // namespace framefeed::test
