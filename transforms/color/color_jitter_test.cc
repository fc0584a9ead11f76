#include <set>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ColorJitterTest, AppliesEachKindOfChange) {
  EXPECT_THAT(LevelsAfter("{name: ColorJitter, brightness: [1.5, 1.5]}", GreyRow({11, 200})),
              ElementsAre(16, 255));
  EXPECT_THAT(LevelsAfter("{name: ColorJitter, contrast: [0.5, 0.5]}", GreyRow({20, 100})),
              ElementsAre(40, 80));
  EXPECT_THAT(LevelsAfter("{name: ColorJitter, saturation: [0, 0]}", OnePixel(0, 100, 0)),
              ElementsAre(58));
  EXPECT_THAT(LevelsAfter("{name: ColorJitter, hue: [0.5, 0.5]}", OnePixel(0, 90, 90)),
              ElementsAre(90));
}

TEST(ColorJitterTest, SaturationAndHueLeaveGreyAlone) {
  for (int seed = 0; seed < 50; ++seed) {
    EXPECT_THAT(
        LevelsAfter("{name: ColorJitter, saturation: 1, hue: 0.5}", GreyRow({1, 77, 254}), seed),
        ElementsAre(1, 77, 254));
  }
}

TEST(ColorJitterTest, TakesItsStepsInEitherOrder) {
  std::set<std::vector<int>> results;
  for (int seed = 0; seed < 20; ++seed)
    results.insert(LevelsAfter("{name: ColorJitter, brightness: [3, 3], contrast: [0, 0]}",
                               GreyRow({1, 101}), seed));
  EXPECT_THAT(results, ElementsAre(ElementsAre(129, 129), ElementsAre(153, 153)));
}

}  // namespace
}  // namespace framefeed::test
