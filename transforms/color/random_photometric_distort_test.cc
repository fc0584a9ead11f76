#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomPhotometricDistortTest, ReachesEveryOrderOfTheChannels) {
  std::set<std::vector<uint8_t>> results;
  for (int seed = 0; seed < 60; ++seed) {
    const Sample sample =
        Must(Transformed("{name: RandomPhotometricDistort, brightness: [2, 2], contrast: [1, 1], "
                         "saturation: [1, 1], hue: [0, 0], p: 1}",
                         OnePixel(10, 20, 30), seed));
    const std::vector<uint8_t> pixel = ValuesOf<uint8_t>(Pixels(sample, "image"));
    EXPECT_THAT(pixel, ::testing::UnorderedElementsAre(20, 40, 60));
    results.insert(pixel);
  }
  EXPECT_EQ(results.size(), 6);
}

}  // namespace
}  // namespace framefeed::test
