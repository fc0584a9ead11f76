#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomSolarizeAddTest, RaisesDarkLevelsUpToWhite) {
  const Sample row = GreyRow({5, 127, 128});
  EXPECT_THAT(LevelsAfter("{name: RandomSolarizeAdd, p: 1, addition: 150}", row),
              ElementsAre(155, 255, 128));
  EXPECT_THAT(LevelsAfter("{name: RandomSolarizeAdd, p: 0, addition: 150}", row),
              ElementsAre(5, 127, 128));
}

}  // namespace
}  // namespace framefeed::test
