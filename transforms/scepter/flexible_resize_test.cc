#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(FlexibleResizeTest, CoversTheSizeInMetaOrElseItsOwn) {
  Sample sample = CoordinateImage(20, 50);
  const Sample own = Must(Transformed("{name: FlexibleResize, size: [10, 30]}", sample));
  EXPECT_THAT(Pixels(own, "image").shape(), ElementsAre(12, 30, 3));
  EXPECT_THAT(ValuesOf<int64_t>(std::get<Tensor>(own.meta.at("image_size"))), ElementsAre(10, 30));
  EXPECT_TRUE(Fails(Transformed("FlexibleResize", sample), kInvalid, "no 'image_size'"));
  sample.meta["image_size"] = "[5, 5]";
  // 12.5 rounds to even.
  EXPECT_THAT(
      Pixels(Must(Transformed("{name: FlexibleResize, size: 99}", sample)), "image").shape(),
      ElementsAre(5, 12, 3));
  sample.meta["image_size"] = "large";
  EXPECT_TRUE(Fails(Transformed("FlexibleResize", sample), kInvalid, "not a number"));
}

}  // namespace
}  // namespace framefeed::test
