#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomAutocontrastTest, StretchesToBlackAndWhite) {
  const Sample row = GreyRow({50, 60, 101});
  EXPECT_THAT(LevelsAfter("{name: RandomAutocontrast, p: 1}", row), ElementsAre(0, 50, 255));
  EXPECT_THAT(LevelsAfter("{name: RandomAutocontrast, p: 0}", row), ElementsAre(50, 60, 101));
}

TEST(RandomAutocontrastTest, SeesThePixelsThatALaterCropCutsOff) {
  EXPECT_THAT(LevelsAfter("[{name: RandomAutocontrast, p: 1}, {name: CenterCrop, size: 1}]",
                          GreyRow({50, 60, 101})),
              ElementsAre(50));
}

}  // namespace
}  // namespace framefeed::test
