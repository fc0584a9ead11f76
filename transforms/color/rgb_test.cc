#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RgbTest, RepeatsAGreyChannelAndKeepsColours) {
  const Sample repeated = Must(Transformed("[Grayscale, RGB]", GreyRow({7, 200})));
  EXPECT_THAT(ValuesOf<uint8_t>(Pixels(repeated, "image")), ElementsAre(7, 7, 7, 200, 200, 200));
  const Sample kept = Must(Transformed("RGB", OnePixel(1, 2, 3)));
  EXPECT_THAT(ValuesOf<uint8_t>(Pixels(kept, "image")), ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace framefeed::test
