#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomSolarizeTest, InvertsFromTheThresholdOn) {
  const Sample row = GreyRow({99, 100, 250});
  EXPECT_THAT(LevelsAfter("{name: RandomSolarize, p: 1, threshold: 100}", row),
              ElementsAre(99, 155, 5));
  EXPECT_THAT(LevelsAfter("{name: RandomSolarize, p: 0, threshold: 100}", row),
              ElementsAre(99, 100, 250));
}

}  // namespace
}  // namespace framefeed::test
