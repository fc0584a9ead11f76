#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

std::vector<uint8_t> AfterGains(std::string_view gains, Sample pixel) {
  const std::string yaml = absl::StrCat("{name: RandomHSV, ", gains, "}");
  return ValuesOf<uint8_t>(Pixels(Must(Transformed(yaml, std::move(pixel))), "image"));
}

TEST(RandomHsvTest, EachGainChangesItsOwnChannel) {
  const Sample red = OnePixel(200, 0, 0);
  EXPECT_THAT(AfterGains("hue: [-0.5, -0.5], saturation: 0, value: 0", red),
              ElementsAre(0, 200, 200));
  EXPECT_THAT(AfterGains("hue: 0, saturation: [-1, -1], value: 0", red),
              ElementsAre(200, 200, 200));
  EXPECT_THAT(AfterGains("hue: 0, saturation: 0, value: [0.5, 0.5]", red), ElementsAre(255, 0, 0));
  EXPECT_THAT(AfterGains("hue: 0, saturation: 0, value: 0", OnePixel(201, 98, 13)),
              ElementsAre(201, 98, 13));
}

TEST(RandomHsvTest, GreyStaysGreyAndVariesByTheDefaultGain) {
  std::set<int> levels;
  for (int seed = 0; seed < 300; ++seed) {
    const int red = LevelsAfter("RandomHSV", GreyRow({100}), seed)[0];
    EXPECT_THAT(LevelsAfter("RandomHSV", GreyRow({100}), seed, 2), ElementsAre(red));
    levels.insert(red);
  }
  EXPECT_NEAR(*levels.begin(), 61, 1);
  EXPECT_NEAR(*levels.rbegin(), 138, 1);
}

}  // namespace
}  // namespace framefeed::test
