#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ImageToTensorTest, GivesFloatsWithTheChannelsFirst) {
  const Sample sample = Must(Transformed("ImageToTensor", CoordinateImage(4, 20)));
  const Tensor image = Pixels(sample, "image");
  EXPECT_THAT(image.shape(), ElementsAre(3, 4, 20));
  EXPECT_FLOAT_EQ(image.Row(0).Row(3).values<float>()[17], 3 / 255.F);
  EXPECT_FLOAT_EQ(image.Row(1).Row(3).values<float>()[17], 17 / 255.F);
  EXPECT_TRUE(Fails(Transformed("ImageToTensor", sample), kInvalid, "not a uint8 picture"));
}

}  // namespace
}  // namespace framefeed::test
