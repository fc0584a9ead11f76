#include <map>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomChoiceTest, FollowsItsWeights) {
  std::map<int64_t, int> sides;
  for (int seed = 0; seed < 600; ++seed) {
    ++sides[PixelsAfter("{name: RandomChoice, weights: [1, 0, 2], transforms: [Identity, {name: "
                        "CenterCrop, size: 3}, [{name: CenterCrop, size: 2}]]}",
                        CoordinateClip(1, 4, 4), seed)
                .shape()[1]];
  }
  EXPECT_NEAR(sides[4], 200, 40);
  EXPECT_EQ(sides[4] + sides[2], 600);
  EXPECT_TRUE(
      Fails(Transformed("{name: RandomChoice, weights: [1, 2], transforms: [Identity]}", {}),
            kInvalid, "2 weights for 1"));
}

TEST(RandomChoiceTest, DrawsDifferentOnesAndKeepsTheirOrder) {
  // A side of 4 becomes 6 without the first, 10 without the second and 5 without the third.
  std::map<int64_t, int> sides;
  for (int seed = 0; seed < 300; ++seed) {
    ++sides[PixelsAfter("{name: RandomChoice, count: 2, transforms: [{name: Resize, size: 9}, "
                        "{name: CenterCrop, size: 5}, {name: PadToMultiple, multiple: 2}]}",
                        CoordinateClip(1, 4, 4), seed)
                .shape()[1]];
  }
  for (const int side : {6, 10, 5}) EXPECT_NEAR(sides[side], 100, 30) << side;
  EXPECT_EQ(sides.size(), 3);
  EXPECT_TRUE(Fails(Transformed("{name: RandomChoice, count: 2, transforms: [Identity]}", {}),
                    kInvalid, "only 1 transforms can be drawn"));
}

}  // namespace
}  // namespace framefeed::test
