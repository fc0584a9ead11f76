#include <algorithm>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

// A clip of two frames of 4x1 pixels, with these labels.
Sample ClipWithLabelMaps(const std::vector<uint8_t>& labels) {
  const Tensor maps = Must(Tensor::Allocate(DType::kUint8, {2, 1, 4}));
  std::ranges::copy(labels, maps.values<uint8_t>().begin());
  Sample sample = CoordinateClip(2, 1, 4);
  sample.fields["masks"] = Masks{{.picture_key = "video", .axes = {.frames = 2}},
                                 Must(PictureOf(maps, Layout::kTHW, /*is_clip=*/true))};
  return sample;
}

TEST(KeepObjectsTest, SkipsStepsOnlyIfTheFirstFrameLosesAnObject) {
  constexpr char kCrop[] = "{name: KeepObjects, transforms: [{name: CenterCrop, size: [1, 2]}]}";
  EXPECT_EQ(PixelsAfter(kCrop, ClipWithLabelMaps({1, 1, 2, 0, 3, 0, 0, 0})).shape()[2], 2);
  EXPECT_EQ(PixelsAfter(kCrop, ClipWithLabelMaps({1, 1, 0, 2, 0, 2, 0, 0})).shape()[2], 4);
  EXPECT_TRUE(Fails(Transformed(kCrop, CoordinateClip(1, 1, 4)), kInvalid, "masks"));
}

TEST(KeepObjectsTest, DrawsAgain) {
  for (int seed = 0; seed < 20; ++seed) {
    const Tensor clip =
        PixelsAfter("{name: KeepObjects, tries: 100, transforms: [{name: RandomCrop, size: 1}]}",
                    ClipWithLabelMaps({0, 0, 5, 0, 0, 0, 0, 0}), seed);
    EXPECT_EQ(OriginOf(clip, 0, 0), std::pair(0, 2));
  }
}

}  // namespace
}  // namespace framefeed::test
