#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(PerFrameTest, EachFrameHasItsOwnDrawAndItsMaskFollows) {
  Sample sample = CoordinateClip(12, 1, 4);
  const Tensor left_edges = Must(Tensor::Allocate(DType::kUint8, {12, 1, 4}));
  for (int i = 0; uint8_t& value : left_edges.values<uint8_t>()) value = i++ % 4 == 0 ? 1 : 0;
  sample.fields["masks"] = Masks{{.picture_key = "video", .axes = {.frames = 12}},
                                 Must(PictureOf(left_edges, Layout::kTHW, /*is_clip=*/true))};
  sample = Must(Transformed("{name: PerFrame, transforms: [RandomHorizontalFlip]}", sample));
  const Tensor clip = Pixels(sample);
  const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
  int flips = 0;
  for (int time = 0; time < 12; ++time) {
    const bool flipped = OriginOf(clip.Row(time), 0, 0).second == 3;
    EXPECT_EQ(clip.Row(time).values<uint8_t>()[2], time);
    EXPECT_EQ(masks.Row(time).values<uint8_t>()[flipped ? 3 : 0], 1);
    flips += flipped ? 1 : 0;
  }
  EXPECT_TRUE(flips > 0 && flips < 12);
}

TEST(PerFrameTest, AnImageIsOneFrameWhoseBoxesFollow) {
  const Sample sample =
      Must(Transformed("{name: PerFrame, transforms: [{name: RandomHorizontalFlip, p: 1}]}",
                       ImageWithBoxes({4, 4}, {{0, 0, 1, 1}, {1, 1, 2, 2}})));
  EXPECT_THAT(BoxesIn(sample), ElementsAre(ElementsAre(3, 0, 4, 1), ElementsAre(2, 1, 3, 2)));
}

TEST(PerFrameTest, RefusesFramesThatNoLongerFitTogether) {
  Sample sample = CoordinateClip(8, 4, 4);
  EXPECT_TRUE(Fails(
      Transformed("{name: PerFrame, transforms: [{name: Resize, size_range: [1, 99]}]}", sample),
      kInvalid, "cannot join"));
  sample.fields["boxes"] = Boxes{"video", {{0, 0, 1, 1}}};
  EXPECT_TRUE(Transformed("{name: PerFrame, transforms: [VideoToTensor]}", sample).ok());
  EXPECT_TRUE(Fails(Transformed("{name: PerFrame, transforms: [RandomHorizontalFlip]}", sample),
                    kInvalid, "'boxes' has no row"));
}

}  // namespace
}  // namespace framefeed::test
