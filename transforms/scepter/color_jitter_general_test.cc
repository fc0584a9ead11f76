#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

// The last pixel of a frame, which is (99, 198, frame) at first.
std::vector<uint8_t> Jittered(std::string_view options, int frame = 0, uint64_t seed = 0) {
  const Tensor clip = PixelsAfter(absl::StrCat("{name: ColorJitterGeneral, ", options, "}"),
                                  CoordinateClip(2, 100, 199), seed);
  return ValuesOf<uint8_t>(clip.Row(frame).Row(99).Row(198));
}

TEST(ColorJitterGeneralTest, EachStep) {
  EXPECT_THAT(Jittered("brightness: 0"), ElementsAre(99, 198, 0));
  EXPECT_THAT(Jittered("brightness: [1.5, 1.5]"), ElementsAre(148, 255, 0));
  EXPECT_THAT(Jittered("grayscale: 1"), ElementsAre(145, 145, 145));
  EXPECT_THAT(Jittered("saturation: [0.5, 0.5]"), ElementsAre(122, 171, 72));
  EXPECT_THAT(Jittered("contrast: [0, 0]"), ElementsAre(72, 72, 72));
  EXPECT_THAT(Jittered("hue: [0.5, 0.5]"), ElementsAre(99, 0, 198));
  EXPECT_THAT(Jittered("brightness: [1.5, 1.5], grayscale: 1, gray_first: true"),
              ElementsAre(217, 217, 217));
}

TEST(ColorJitterGeneralTest, Draws) {
  EXPECT_NE(Jittered("brightness: [0, 1]", 0)[1], Jittered("brightness: [0, 1]", 1)[1]);
  EXPECT_EQ(Jittered("brightness: [0, 1], consistent: true", 0)[1],
            Jittered("brightness: [0, 1], consistent: true", 1)[1]);
  std::set<int> channels;
  std::set<int> orders;
  for (int seed = 0; seed < 20; ++seed) {
    channels.insert(Jittered("grayscale: 1, is_split: true", 0, seed)[1]);
    orders.insert(
        Jittered("brightness: [1.5, 1.5], saturation: [0, 0], shuffle: true", 0, seed)[1]);
  }
  EXPECT_THAT(channels, ElementsAre(0, 99, 198));
  EXPECT_THAT(orders, ElementsAre(193, 217));
}

}  // namespace
}  // namespace framefeed::test
