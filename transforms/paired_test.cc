#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Sample LowAndHigh(Size low, Size high) {
  return {{{"low", CoordinateImage(low.height, low.width).fields.at("image")},
           {"high", CoordinateImage(high.height, high.width).fields.at("image")}}};
}

TEST(PairedTest, CropsTheSamePlaceAtEachScale) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Sample sample =
        Must(Transformed("{name: Paired, transforms: [{name: RandomCrop, size: 4}]}",
                         LowAndHigh({10, 12}, {30, 36}), seed));
    EXPECT_THAT(Pixels(sample, "low").shape(), ElementsAre(4, 4, 3));
    EXPECT_THAT(Pixels(sample, "high").shape(), ElementsAre(12, 12, 3));
    const auto [y, x] = OriginOf(Pixels(sample, "low"), 0, 0);
    EXPECT_EQ(OriginOf(Pixels(sample, "high"), 0, 0), std::pair(3 * y, 3 * x));
    EXPECT_TRUE(sample.picture_scales.empty());
  }
}

TEST(PairedTest, NeedsWholeMultiplesThatStayTogether) {
  const std::string keys = "{name: Paired, transforms: [Identity]";
  EXPECT_TRUE(Fails(Transformed(keys + "}", CoordinateImage(4, 4)), kInvalid, "two pictures"));
  EXPECT_TRUE(Fails(Transformed(keys + "}", LowAndHigh({4, 4}, {6, 6})), kInvalid, "no whole"));
  EXPECT_TRUE(Fails(Transformed(keys + "}", LowAndHigh({4, 4}, {9, 8})), kInvalid, "set trim"));
  EXPECT_THAT(
      Pixels(Must(Transformed(keys + ", trim: true}", LowAndHigh({4, 4}, {9, 8}))), "high").shape(),
      ElementsAre(8, 8, 3));
  EXPECT_TRUE(
      Fails(Transformed(
                "{name: Paired, transforms: [{name: RandomHorizontalFlip, p: 1, input_key: low}]}",
                LowAndHigh({4, 4}, {8, 8})),
            kInvalid, "apart"));
}

}  // namespace
}  // namespace framefeed::test
