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

TEST(RandomCropTest, PaddingModes) {
  const std::pair<const char*, const char*> modes[] = {
      {"edge", "000001222"}, {"reflect", "012101210"}, {"symmetric", "221001221"}};
  for (const auto& [mode, columns] : modes) {
    const Tensor clip = PixelsAfter(
        absl::StrCat("{name: RandomCrop, size: 9, padding: [4, 4, 2, 2], padding_mode: ", mode,
                     "}"),
        CoordinateClip(2, 3, 3));
    for (int i = 0; i < 9; ++i)
      EXPECT_EQ(OriginOf(clip.Row(1), i, 8 - i), std::pair(columns[i] - '0', columns[8 - i] - '0'))
          << mode;
  }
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
