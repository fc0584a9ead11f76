#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(PadToMultipleTest, PadsPicturesWithZerosAndMasksWithTheirFill) {
  Sample input = CoordinateImage(3, 4);
  const Tensor ones = Must(Tensor::Allocate(DType::kUint8, {3, 4}));
  std::ranges::fill(ones.values<uint8_t>(), 1);
  input.fields["masks"] =
      Masks{{"image"}, Must(PictureOf(ones, Layout::kTHW, false)), Filter::kNearest, 255};
  const Sample sample = Must(Transformed("{name: PadToMultiple, multiple: 4}", input));
  EXPECT_EQ(OriginOf(Pixels(sample, "image"), 2, 3), std::pair(2, 3));
  EXPECT_EQ(OriginOf(Pixels(sample, "image"), 3, 3), std::pair(0, 0));
  const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
  EXPECT_THAT(ValuesOf<uint8_t>(masks.Row(2)), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(ValuesOf<uint8_t>(masks.Row(3)), ElementsAre(255, 255, 255, 255));
}

}  // namespace
}  // namespace framefeed::test
