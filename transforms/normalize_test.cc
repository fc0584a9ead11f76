#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(NormalizeTest, ActsOnEachChannel) {
  const Tensor image = Tensor::Of(std::vector<float>{1, 2, 3, 4, 5, 6}, {3, 1, 2});
  EXPECT_THAT(ValuesOf<float>(PixelsAfter(
                  "{name: Normalize, input_key: video, mean: [1, 2, 9], std: [1, 2, 4]}",
                  {{{"video", image}}})),
              ElementsAre(0, 1, 0.5, 1, -1, -0.75));
  EXPECT_THAT(ValuesOf<float>(image), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(NormalizeTest, Errors) {
  EXPECT_TRUE(Fails(Transformed("{name: Normalize, mean: 0.5, std: 0.5}", CoordinateClip(1, 2, 2)),
                    kInvalid, "VideoToTensor"));
  EXPECT_TRUE(Fails(Transformed("{name: Normalize, mean: 0, std: 0}", {}), kInvalid,
                    "'std' must be at least"));
  const Sample floats = Must(Transformed("ImageToTensor", CoordinateImage(2, 2)));
  EXPECT_TRUE(Fails(Transformed("{name: Normalize, mean: [0, 0], std: 1}", floats), kInvalid,
                    "has 3 channels, not 2"));
}

}  // namespace
}  // namespace framefeed::test
