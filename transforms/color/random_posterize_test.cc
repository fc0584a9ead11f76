#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomPosterizeTest, KeepsTheHighBits) {
  const Sample row = GreyRow({63, 64, 255});
  EXPECT_THAT(LevelsAfter("{name: RandomPosterize, p: 1, bits: 2}", row), ElementsAre(0, 64, 192));
  EXPECT_THAT(LevelsAfter("{name: RandomPosterize, p: 0, bits: 2}", row), ElementsAre(63, 64, 255));
}

}  // namespace
}  // namespace framefeed::test
