#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(FlexibleCenterCropTest, CutsTheSizeInMetaOrElseItsOwn) {
  Sample sample = CoordinateImage(10, 14);
  const Tensor own =
      Pixels(Must(Transformed("{name: FlexibleCenterCrop, size: 4}", sample)), "image");
  EXPECT_THAT(own.shape(), ElementsAre(4, 4, 3));
  EXPECT_EQ(OriginOf(own, 0, 0), std::pair(3, 5));
  sample.meta["image_size"] = "[6, 2]";
  const Tensor asked =
      Pixels(Must(Transformed("{name: FlexibleCenterCrop, size: 4}", sample)), "image");
  EXPECT_THAT(asked.shape(), ElementsAre(6, 2, 3));
  EXPECT_EQ(OriginOf(asked, 0, 0), std::pair(2, 6));
}

}  // namespace
}  // namespace framefeed::test
