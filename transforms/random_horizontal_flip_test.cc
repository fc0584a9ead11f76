#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomHorizontalFlipTest, MirrorsWithItsProbability) {
  for (const double p : {0.0, 0.25, 1.0}) {
    int flips = 0;
    for (int seed = 0; seed < 400; ++seed) {
      const Tensor clip = PixelsAfter(absl::StrCat("{name: RandomHorizontalFlip, p: ", p, "}"),
                                      CoordinateClip(1, 2, 5), seed);
      flips += OriginOf(clip, 1, 0) == std::pair(1, 4);
    }
    EXPECT_NEAR(flips, 400 * p, p == 0.25 ? 30 : 0);
  }
}

}  // namespace
}  // namespace framefeed::test
