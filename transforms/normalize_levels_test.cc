#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(NormalizeLevelsTest, WorksOnLevelsAndPutsChannelsFirst) {
  const Tensor image = Pixels(
      Must(Transformed("{name: NormalizeLevels, mean: [1, 2, 3], std: 2}", CoordinateImage(1, 2))),
      "image");
  EXPECT_THAT(ValuesOf<float>(image), ElementsAre(-0.5, -0.5, -1, -0.5, -1.5, -1.5));
  EXPECT_TRUE(Fails(Transformed("[ImageToTensor, NormalizeLevels]", CoordinateImage(1, 2)),
                    kInvalid, "not both"));
}

}  // namespace
}  // namespace framefeed::test
