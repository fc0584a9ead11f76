#include <algorithm>
#include <cmath>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(GaussianNoiseTest, FollowsTheNormalDistribution) {
  const Sample noisy =
      Must(Transformed("[ImageToTensor, {name: GaussianNoise, mean: 3, sigma: 2, clip: false}]",
                       GreyRow(std::vector<uint8_t>(10000))));
  const std::vector<float> values = ValuesOf<float>(Pixels(noisy, "image"));
  for (const double bound : {-2.5, -1.0, 0.0, 0.3, 2.0}) {
    const auto below = std::ranges::count_if(values, [&](float v) { return v < 3 + 2 * bound; });
    EXPECT_NEAR(below / 30000.0, std::erfc(-bound / std::sqrt(2)) / 2, 0.01);
  }
}

TEST(GaussianNoiseTest, ClipsLevelsOrWrapsThemAround) {
  EXPECT_THAT(LevelsAfter("{name: GaussianNoise, mean: 0.5, sigma: 0}", GreyRow({0, 200})),
              ElementsAre(127, 255));
  EXPECT_THAT(
      LevelsAfter("{name: GaussianNoise, mean: 0.5, sigma: 0, clip: false}", GreyRow({0, 200})),
      ElementsAre(127, 71));
}

TEST(GaussianNoiseTest, EachFrameAndPictureGetsItsOwnAndARenderRepeatsIt) {
  Sample sample = CoordinateClip(1, 8, 8);
  std::get<Picture>(sample.fields.at("video")).SelectFrames(std::vector<int64_t>{0, 0});
  sample.fields["other"] = sample.fields.at("video");
  sample = Must(Transformed("GaussianNoise", sample));
  const Tensor clip = Pixels(sample);
  EXPECT_NE(ValuesOf<uint8_t>(clip.Row(0)), ValuesOf<uint8_t>(clip.Row(1)));
  EXPECT_NE(ValuesOf<uint8_t>(clip), ValuesOf<uint8_t>(Pixels(sample, "other")));
  EXPECT_EQ(ValuesOf<uint8_t>(clip), ValuesOf<uint8_t>(Pixels(sample)));
}

TEST(GaussianNoiseTest, RefusesToClipANormalisedPicture) {
  EXPECT_TRUE(
      Fails(Transformed("[ImageToTensor, {name: Normalize, mean: 0.5, std: 0.5}, GaussianNoise]",
                        OnePixel(1, 2, 3)),
            kInvalid, "set clip to false"));
}

}  // namespace
}  // namespace framefeed::test
