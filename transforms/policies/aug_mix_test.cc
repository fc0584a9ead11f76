#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(AugMixTest, BlendsTheOriginalWithItsChangedCopies) {
  // At the least strength only posterising changes a flat picture, and takes 111 to 96. It is one
  // of thirteen steps, and the copies together weigh a half on average.
  constexpr char kYaml[] = "{name: AugMix, severity: 1, chain_depth: 1}";
  double total = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    const int level = LevelsAfter(kYaml, GreyRow({111, 111}), seed)[0];
    ASSERT_TRUE(level >= 96 && level <= 111) << level;
    total += level;
  }
  EXPECT_NEAR(total / 1000, 111 - 15 / 13.0 / 2, 0.2);
}

TEST(AugMixTest, AClipHasOneDrawInAnyLayout) {
  Sample twice = CoordinateClip(1, 20, 30);
  std::get<Picture>(twice.fields.at("video")).SelectFrames(std::vector<int64_t>{0, 0});
  const Tensor clip = PixelsAfter("[Identity, AugMix, ToImage]", twice);
  EXPECT_EQ(BytesOf(clip.Row(0)), BytesOf(clip.Row(1)));
  EXPECT_EQ(BytesOf(clip), BytesOf(PixelsAfter("[ToImage, AugMix]", twice)));
}

TEST(AugMixTest, RefusesBoxes) {
  EXPECT_TRUE(Fails(Transformed("AugMix", ImageWithBoxes({8, 8}, {{1, 1, 4, 4}})), kInvalid,
                    "'boxes' cannot follow"));
}

}  // namespace
}  // namespace framefeed::test
