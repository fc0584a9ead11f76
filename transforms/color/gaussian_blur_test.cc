#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(GaussianBlurTest, SpreadsALineByTheNormalDensity) {
  const Sample line = GreyRow({0, 0, 0, 0, 200, 0, 0, 0, 0});
  EXPECT_THAT(LevelsAfter("{name: GaussianBlur, sigma: 1}", line),
              ElementsAre(0, 1, 11, 48, 80, 48, 11, 1, 0));
  EXPECT_THAT(LevelsAfter("{name: GaussianBlur, sigma: 1, kernel_size: 3}", line),
              ElementsAre(0, 0, 0, 55, 90, 55, 0, 0, 0));
  EXPECT_TRUE(Fails(Transformed("{name: GaussianBlur, kernel_size: 4}", line), kInvalid, "odd"));
}

}  // namespace
}  // namespace framefeed::test
