#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomVerticalFlipTest, MirrorsPixelsOfEitherLayoutAndBoxes) {
  const Sample before = ImageWithBoxes({5, 3}, {{0, 0, 2, 1}});
  const Sample after = Must(Transformed("{name: RandomVerticalFlip, p: 1}", before));
  EXPECT_EQ(OriginOf(Pixels(after, "image"), 1, 2), std::pair(3, 2));
  EXPECT_THAT(BoxesIn(after), ElementsAre(ElementsAre(0, 4, 2, 5)));
  const Sample floats =
      Must(Transformed("[ImageToTensor, {name: RandomVerticalFlip, p: 1}]", before));
  EXPECT_EQ(BytesOf(Pixels(floats, "image")),
            BytesOf(Pixels(Must(Transformed("ImageToTensor", after)), "image")));
  EXPECT_EQ(BoxesIn(Must(Transformed("{name: RandomVerticalFlip, p: 0}", before))),
            BoxesIn(before));
}

}  // namespace
}  // namespace framefeed::test
