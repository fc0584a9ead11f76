#include <map>

#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomOrderTest, AppliesEveryStepInEitherOrder) {
  // The later step decides the side.
  std::map<int64_t, int> sides;
  for (int seed = 0; seed < 400; ++seed) {
    ++sides[PixelsAfter("{name: RandomOrder, transforms: [{name: CenterCrop, size: 3}, "
                        "{name: PadToMultiple, multiple: 5}]}",
                        CoordinateClip(1, 4, 4), seed)
                .shape()[1]];
  }
  EXPECT_NEAR(sides[3], 200, 40);
  EXPECT_EQ(sides[3] + sides[5], 400);
}

}  // namespace
}  // namespace framefeed::test
