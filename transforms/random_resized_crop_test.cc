#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

// Enlarging with the nearest filter keeps the window's corner pixels.
Rect WindowOf(const char* options, int height, int width, uint64_t seed) {
  const Tensor clip = PixelsAfter(
      absl::StrCat("{name: RandomResizedCrop, size: 128, interpolation: nearest, ", options, "}"),
      CoordinateClip(1, height, width), seed);
  const auto [top, left] = OriginOf(clip, 0, 0);
  const auto [bottom, right] = OriginOf(clip, 127, 127);
  return {top, left, bottom - top + 1, right - left + 1};
}

TEST(RandomResizedCropTest, AreaAndShapeFillTheirRanges) {
  double total = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Rect window = WindowOf("scale: [0.2, 0.4]", 100, 100, seed);
    EXPECT_NEAR(window.height * window.width, 3000, 1070);
    EXPECT_NEAR(std::log(static_cast<double>(window.width) / window.height), 0, 0.32);
    total += window.height * window.width;
  }
  EXPECT_NEAR(total / 100, 3000, 200);
}

TEST(RandomResizedCropTest, FallsBackToTheLargestCentralWindow) {
  EXPECT_EQ(WindowOf("scale: [0.9, 1]", 30, 101, 0), (Rect{0, 30, 30, 40}));
  EXPECT_EQ(WindowOf("scale: [0.9, 1]", 101, 30, 0), (Rect{30, 0, 40, 30}));
}

}  // namespace
}  // namespace framefeed::test
