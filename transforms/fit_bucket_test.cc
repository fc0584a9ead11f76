#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(FitBucketTest, CoversAndCropsAndShortens) {
  Sample input = CoordinateClip(5, 40, 120);
  input.context.bucket = Bucket{{20, 30}, 3};
  const Sample sample = Must(Transformed("FitBucket", input));
  const auto& video = std::get<Picture>(sample.fields.at("video"));
  EXPECT_THAT(video.shape(), ElementsAre(3, 20, 30, 3));
  EXPECT_EQ(video.matrix(), (Matrix2x3{.xx = 0.5, .x0 = -15, .yy = 0.5}));

  input.context.bucket = Bucket{{20, 30}, 6};
  EXPECT_TRUE(Fails(Transformed("FitBucket", input), kOutOfRange, "its bucket needs 6"));
  EXPECT_TRUE(
      Fails(Transformed("FitBucket", CoordinateImage(4, 4)), kInvalid, "use the order Buckets"));
}

}  // namespace
}  // namespace framefeed::test
