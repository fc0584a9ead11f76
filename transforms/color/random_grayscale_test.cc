#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomGrayscaleTest, GivesEveryChannelTheLuma) {
  for (int c = 0; c < 3; ++c)
    EXPECT_THAT(LevelsAfter("{name: RandomGrayscale, p: 1}", OnePixel(200, 100, 10), 0, c),
                ElementsAre(120));
}

}  // namespace
}  // namespace framefeed::test
