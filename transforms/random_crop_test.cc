#include <set>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomCropTest, ReachesEveryPlace) {
  std::set<std::pair<int, int>> places;
  for (int seed = 0; seed < 100; ++seed)
    places.insert(
        OriginOf(PixelsAfter("{name: RandomCrop, size: 4}", CoordinateClip(1, 5, 6), seed), 0, 0));
  EXPECT_EQ(places.size(), 2 * 3);
  EXPECT_EQ(*places.rbegin(), std::pair(1, 2));
}

TEST(RandomCropTest, PadsLeftTopRightBottom) {
  const Tensor clip =
      PixelsAfter("{name: RandomCrop, size: [10, 8], padding: [1, 2, 3, 4], fill: [50, 60, 70]}",
                  CoordinateClip(1, 4, 4));
  EXPECT_EQ(OriginOf(clip, 1, 1), std::pair(50, 60));
  EXPECT_EQ(OriginOf(clip, 5, 4), std::pair(3, 3));
  EXPECT_EQ(OriginOf(clip, 5, 5), std::pair(50, 60));
}

TEST(RandomCropTest, TooSmallAPictureNeedsPadding) {
  EXPECT_TRUE(Fails(Transformed("{name: RandomCrop, size: 8}", CoordinateClip(1, 5, 9)), kInvalid,
                    "does not fit a 9x5"));
  EXPECT_THAT(
      PixelsAfter("{name: RandomCrop, size: 8, pad_if_needed: true}", CoordinateClip(1, 5, 9))
          .shape(),
      ElementsAre(1, 8, 8, 3));
}

}  // namespace
}  // namespace framefeed::test
