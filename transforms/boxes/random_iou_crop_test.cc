#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(RandomIoUCropTest, KeepsABoxThatFillsEnoughOfTheWindow) {
  const Sample before = ImageWithBoxes({100, 100}, {{20, 20, 70, 70}, {90, 90, 100, 100}});
  for (int seed = 0; seed < 30; ++seed) {
    const Sample after =
        Must(Transformed("{name: RandomIoUCrop, sampler_options: 0.6}", before, seed));
    const auto [left, top, right, bottom] = BoxesIn(after)[0];
    const float shared = (right - left) * (bottom - top);
    const auto window = static_cast<float>(SizeIn(after).height * SizeIn(after).width);
    EXPECT_GE(shared / (window + 50 * 50 - shared), 0.6F);
    EXPECT_THAT(LabelsIn(after), ElementsAre(0));
  }
}

TEST(RandomIoUCropTest, LeavesThePictureWholeWhereNoWindowWillDo) {
  for (const auto& boxes : std::vector<std::vector<BoxFormat::Box>>{{}, {{0, 0, 1, 1}}}) {
    const Sample after = Must(Transformed("{name: RandomIoUCrop, sampler_options: 0.9}",
                                          ImageWithBoxes({50, 50}, boxes)));
    EXPECT_EQ(SizeIn(after), (Size{50, 50}));
  }
  EXPECT_TRUE(Fails(Transformed("{name: RandomIoUCrop, boxes_key: image}", GreyRow({0})), kInvalid,
                    "not boxes"));
}

}  // namespace
}  // namespace framefeed::test
