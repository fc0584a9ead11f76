#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(TenCropTest, TheLastFiveAreOfTheMirrorImage) {
  const Tensor across = PixelsAfter("{name: TenCrop, size: [2, 3]}", CoordinateClip(1, 7, 10));
  ASSERT_THAT(across.shape(), ElementsAre(10, 1, 2, 3, 3));
  const std::pair<int, int> origins[] = {{0, 0}, {0, 7}, {5, 0}, {5, 7}, {2, 4},
                                         {0, 9}, {0, 2}, {5, 9}, {5, 2}, {2, 5}};
  for (int view = 0; view < 10; ++view) EXPECT_EQ(OriginOf(across.Row(view), 0, 0), origins[view]);
  const Tensor down =
      PixelsAfter("{name: TenCrop, size: [2, 3], vertical_flip: true}", CoordinateClip(1, 7, 10));
  EXPECT_EQ(OriginOf(down.Row(5), 0, 0), std::pair(6, 0));
}

TEST(TenCropTest, MasksFollow) {
  Sample sample = Must(Transformed("Grayscale", CoordinateImage(7, 10)));
  sample.fields["mask"] = Masks{{"image"}, std::get<Picture>(sample.fields.at("image"))};
  sample = Must(Transformed("{name: TenCrop, size: 4}", sample));
  EXPECT_EQ(ValuesOf<uint8_t>(Must(std::get<Masks>(sample.fields.at("mask")).pixels.Render())),
            ValuesOf<uint8_t>(Pixels(sample, "image")));
}

TEST(TenCropTest, CountsTowardsTheLimitOnViews) {
  EXPECT_TRUE(Fails(Transformed("[&ten {name: TenCrop, size: 1}, *ten, *ten, *ten, *ten]", {}),
                    kLimit, "100000 views"));
}

}  // namespace
}  // namespace framefeed::test
