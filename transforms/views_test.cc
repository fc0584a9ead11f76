#include <set>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ViewsTest, ReplacesThePictureAndEachViewHasItsOwnDraws) {
  const Sample sample = Must(Transformed(R"({name: Views, views: [
      {key: whole, transforms: [{name: CenterCrop, size: 20}]},
      {key: parts, count: 6, transforms: [{name: RandomCrop, size: 4}]}]})",
                                         CoordinateClip(2, 40, 60)));
  EXPECT_FALSE(sample.fields.contains("video"));
  EXPECT_EQ(OriginOf(Pixels(sample, "whole"), 0, 0), std::pair(10, 20));
  const Tensor parts = Pixels(sample, "parts");
  ASSERT_THAT(parts.shape(), ElementsAre(6, 2, 4, 4, 3));
  std::set<std::pair<int, int>> places;
  for (int view = 0; view < 6; ++view) {
    const auto [top, left] = *places.insert(OriginOf(parts.Row(view), 0, 0)).first;
    EXPECT_EQ(std::get<Picture>(sample.fields.at("parts")).matrix(view),
              Matrix2x3::Shift(-left, -top));
  }
  EXPECT_EQ(places.size(), 6);
}

TEST(ViewsTest, EachViewHasItsOwnBoxes) {
  Sample input = CoordinateImage(10, 20);
  input.fields["boxes"] = Boxes{"image", {{1, 2, 3, 4}}};
  const Sample sample =
      Must(Transformed("{name: Views, views: [{key: plain}, {key: mirror, transforms: [{name: "
                       "RandomHorizontalFlip, p: 1}]}]}",
                       input));
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("plain_boxes")).corners[0], ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(std::get<Boxes>(sample.fields.at("mirror_boxes")).corners[0],
              ElementsAre(17, 2, 19, 4));
  EXPECT_EQ(std::get<Boxes>(sample.fields.at("mirror_boxes")).picture_key, "mirror");
}

TEST(ViewsTest, RefusesWhatCannotBeStacked) {
  EXPECT_TRUE(
      Fails(Transformed("{name: Views, views: [{key: a}, {key: a}]}", CoordinateImage(8, 8)),
            kInvalid, "two views"));
  EXPECT_TRUE(Fails(Transformed("{name: Views, views: [{key: a, count: 20, transforms: [{name: "
                                "RandomApply, transforms: [{name: Resize, size: 4}]}]}]}",
                                CoordinateImage(8, 8)),
                    kInvalid, "one size"));
}

}  // namespace
}  // namespace framefeed::test
