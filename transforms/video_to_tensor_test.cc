#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(VideoToTensorTest, TypesAndLayouts) {
  const Tensor floats = PixelsAfter("VideoToTensor", CoordinateClip(2, 4, 5));
  EXPECT_THAT(floats.shape(), ElementsAre(3, 2, 4, 5));
  EXPECT_FLOAT_EQ(floats.Row(1).Row(0).Row(2).values<float>()[4], 4 / 255.F);
  EXPECT_FLOAT_EQ(floats.Row(2).Row(1).Row(0).values<float>()[0], 1 / 255.F);
  const Tensor bytes =
      PixelsAfter("{name: VideoToTensor, dtype: uint8, layout: TCHW}", CoordinateClip(2, 4, 5));
  EXPECT_THAT(bytes.shape(), ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(ValuesOf<uint8_t>(bytes.Row(1).Row(1).Row(3)), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(PixelsAfter("{name: VideoToTensor, layout: thwc}", CoordinateClip(2, 4, 5)).shape(),
              ElementsAre(2, 4, 5, 3));
}

TEST(VideoToTensorTest, RefusesWhatIsAlreadyConverted) {
  EXPECT_TRUE(Fails(
      Transformed("VideoToTensor", Must(Transformed("VideoToTensor", CoordinateClip(2, 4, 5)))),
      kInvalid, "float32 (3, 2, 4, 5)"));
}

}  // namespace
}  // namespace framefeed::test
