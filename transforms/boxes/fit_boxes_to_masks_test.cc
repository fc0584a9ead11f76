#include <algorithm>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

// Masks of 6 by 8 pixels, each with one of these rectangles set.
Masks MasksWith(const std::vector<Rect>& rects) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {std::ssize(rects), 6, 8}));
  std::ranges::fill(pixels.values<uint8_t>(), 0);
  for (int64_t i = 0; const auto& [top, left, height, width] : rects) {
    for (int y = top; y < top + height; ++y)
      std::ranges::fill(pixels.Row(i).Row(y).values<uint8_t>().subspan(left, width), 1);
    ++i;
  }
  return {ObjectsOf("image"), Must(PictureOf(pixels, Layout::kTHW, /*is_clip=*/true))};
}

TEST(FitBoxesToMasksTest, TightensBoxesAndDropsObjectsWithoutPixels) {
  Sample sample = ImageWithBoxes({6, 8}, {{0, 0, 8, 6}, {0, 0, 8, 6}, {0, 0, 1, 1}});
  sample.fields["masks"] = MasksWith({{1, 2, 3, 4}, {}, {5, 7, 1, 1}});
  sample = Must(Transformed("FitBoxesToMasks", sample));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(2, 1, 6, 4), ElementsAre(7, 5, 8, 6)));
  EXPECT_THAT(LabelsIn(sample), ElementsAre(0, 2));
  EXPECT_EQ(std::get<Masks>(sample.fields.at("masks")).pixels.frames_per_view(), 2);
}

TEST(FitBoxesToMasksTest, NeedsExactlyOneFieldOfMasks) {
  Sample sample = ImageWithBoxes({6, 8}, {{0, 0, 8, 6}});
  EXPECT_TRUE(Fails(Transformed("FitBoxesToMasks", sample), kInvalid, "no masks"));
  sample.fields["seen"] = MasksWith({{0, 0, 1, 1}});
  sample.fields["whole"] = MasksWith({{0, 0, 2, 2}});
  EXPECT_TRUE(Fails(Transformed("FitBoxesToMasks", sample), kInvalid, "set masks_key"));
  EXPECT_THAT(BoxesIn(Must(Transformed("{name: FitBoxesToMasks, masks_key: whole}", sample))),
              ElementsAre(ElementsAre(0, 0, 2, 2)));
}

}  // namespace
}  // namespace framefeed::test
