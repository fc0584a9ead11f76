#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomAdjustSharpnessTest, ScalesTheDistanceFromTheSmoothedLevel) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {3, 3, 3}));
  std::ranges::fill(pixels.values<uint8_t>(), 0);
  pixels.Row(1).Row(1).values<uint8_t>()[0] = 130;
  const Sample spot = {{{"image", Must(PictureOf(pixels))}}};
  // The centre weighs 5 of 13.
  EXPECT_EQ(LevelsAfter("{name: RandomAdjustSharpness, sharpness_factor: 0, p: 1}", spot)[4], 50);
  EXPECT_THAT(LevelsAfter("{name: RandomAdjustSharpness, sharpness_factor: 2, p: 1}", spot),
              ElementsAre(0, 0, 0, 0, 210, 0, 0, 0, 0));

  std::set<int> centres;
  for (int seed = 0; seed < 200; ++seed) {
    const char* const drawn =
        "{name: RandomAdjustSharpness, sharpness_factor: 0, max_sharpness_factor: 2, p: 1}";
    centres.insert(LevelsAfter(drawn, spot, seed)[4]);
  }
  EXPECT_NEAR(*centres.begin(), 55, 5);
  EXPECT_NEAR(*centres.rbegin(), 205, 5);
}

}  // namespace
}  // namespace framefeed::test
