#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomInvertTest, SubtractsFromWhite) {
  const Sample row = GreyRow({0, 100, 255});
  EXPECT_THAT(LevelsAfter("{name: RandomInvert, p: 1}", row), ElementsAre(255, 155, 0));
  EXPECT_THAT(LevelsAfter("{name: RandomInvert, p: 0}", row), ElementsAre(0, 100, 255));
}

TEST(RandomInvertTest, RefusesFloatsEvenWhenItIsNotDrawn) {
  EXPECT_TRUE(Fails(Transformed("[ImageToTensor, {name: RandomInvert, p: 0}]", GreyRow({1})),
                    kInvalid, "before the step that makes floats"));
}

}  // namespace
}  // namespace framefeed::test
