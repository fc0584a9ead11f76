#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(CenterCropTest, OffsetsRoundToEven) {
  const Tensor clip = PixelsAfter("{name: CenterCrop, size: [4, 6]}", CoordinateClip(2, 9, 13));
  EXPECT_THAT(clip.shape(), ElementsAre(2, 4, 6, 3));
  EXPECT_EQ(OriginOf(clip, 0, 0), std::pair(2, 4));
}

TEST(CenterCropTest, OffsetsMayRoundDown) {
  const Tensor clip =
      PixelsAfter("{name: CenterCrop, size: [4, 6], round_down: true}", CoordinateClip(2, 9, 13));
  EXPECT_THAT(clip.shape(), ElementsAre(2, 4, 6, 3));
  EXPECT_EQ(OriginOf(clip, 0, 0), std::pair(2, 3));
}

TEST(CenterCropTest, AShortSideIsPadded) {
  const Tensor clip = PixelsAfter("{name: CenterCrop, size: 6}", CoordinateClip(1, 3, 10));
  EXPECT_EQ(OriginOf(clip, 0, 3), std::pair(0, 0));
  EXPECT_EQ(OriginOf(clip, 3, 3), std::pair(2, 5));
  EXPECT_EQ(OriginOf(clip, 4, 3), std::pair(0, 0));
}

TEST(CenterCropTest, SeveralCropsFollowTheLongSide) {
  const Tensor wide =
      PixelsAfter("{name: CenterCrop, size: 4, num_crops: 3}", CoordinateClip(2, 6, 12));
  const Tensor tall =
      PixelsAfter("{name: CenterCrop, size: 4, num_crops: 3}", CoordinateClip(2, 12, 6));
  EXPECT_THAT(wide.shape(), ElementsAre(3, 2, 4, 4, 3));
  for (int view = 0; view < 3; ++view) {
    EXPECT_EQ(OriginOf(wide.Row(view), 0, 0), std::pair(1, 4 * view));
    EXPECT_EQ(OriginOf(tall.Row(view), 0, 0), std::pair(4 * view, 1));
  }
}

}  // namespace
}  // namespace framefeed::test
