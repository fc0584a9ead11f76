#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(PaddingMaskTest, MarksWhatLaterStepsAdd) {
  const Sample sample =
      Must(Transformed("[{name: Pad, padding: [1, 0]}, PaddingMask, {name: Pad, padding: [1, 0, 0, "
                       "1]}, {name: RandomHorizontalFlip, p: 1}]",
                       GreyRow({5})));
  const Tensor mask = Must(std::get<Masks>(sample.fields.at("padding_mask")).pixels.Render());
  EXPECT_THAT(mask.shape(), ElementsAre(2, 4));
  EXPECT_THAT(ValuesOf<uint8_t>(mask), ElementsAre(0, 0, 0, 1, 1, 1, 1, 1));
  EXPECT_TRUE(Fails(Transformed("PaddingMask", sample), kInvalid, "already has"));
}

TEST(PaddingMaskTest, MayMarkThePictureInstead) {
  const Sample sample = Must(Transformed(
      "[{name: PaddingMask, invert: true}, {name: Pad, padding: [1, 0]}]", GreyRow({5})));
  const Tensor mask = Must(std::get<Masks>(sample.fields.at("padding_mask")).pixels.Render());
  EXPECT_THAT(ValuesOf<uint8_t>(mask), ElementsAre(0, 1, 0));
}

}  // namespace
}  // namespace framefeed::test
