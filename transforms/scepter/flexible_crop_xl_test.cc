#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

std::vector<int64_t> Pair(const Sample& sample, const std::string& key) {
  return ValuesOf<int64_t>(std::get<Tensor>(sample.fields.at("image_" + key)));
}

TEST(FlexibleCropXLTest, RecordsWhereItCut) {
  for (int seed = 0; seed < 20; ++seed) {
    const Sample sample =
        Must(Transformed("{name: FlexibleCropXL, size: [4, 6]}", CoordinateImage(9, 13), seed));
    const auto [top, left] = OriginOf(Pixels(sample, "image"), 0, 0);
    EXPECT_THAT(Pair(sample, "crop_coords_top_left"), ElementsAre(top, left));
    EXPECT_THAT(Pair(sample, "original_size_as_tuple"), ElementsAre(9, 13));
    EXPECT_THAT(Pair(sample, "target_size_as_tuple"), ElementsAre(4, 6));
  }
  const Sample middle = Must(
      Transformed("{name: FlexibleCropXL, size: [4, 6], is_center: true}", CoordinateImage(9, 13)));
  EXPECT_THAT(Pair(middle, "crop_coords_top_left"), ElementsAre(2, 3));
  EXPECT_TRUE(Fails(Transformed("{name: FlexibleCropXL, size: 10}", CoordinateImage(9, 13)),
                    kInvalid, "does not fit"));
}

}  // namespace
}  // namespace framefeed::test
