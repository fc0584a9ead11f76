#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

Sample Letterboxed(std::string_view keys) {
  return Must(Transformed(absl::StrCat("{name: Letterbox, ", keys, "}"),
                          ImageWithBoxes({5, 20}, {{0, 0, 20, 5}})));
}

TEST(LetterboxTest, FitsAndPadsWithTheOddPixelBelow) {
  EXPECT_EQ(SizeIn(Letterboxed("size: [15, 40]")), (Size{15, 40}));
  EXPECT_THAT(BoxesIn(Letterboxed("size: [15, 40]")), ElementsAre(ElementsAre(0, 2, 40, 12)));
  EXPECT_THAT(BoxesIn(Letterboxed("size: 40, center: false")),
              ElementsAre(ElementsAre(0, 0, 40, 10)));
  EXPECT_THAT(BoxesIn(Letterboxed("size: 40, scaleup: false")),
              ElementsAre(ElementsAre(10, 17, 30, 22)));
  EXPECT_EQ(SizeIn(Letterboxed("size: 40, auto: true, stride: 8")), (Size{16, 40}));
}

TEST(LetterboxTest, RoundsHalvesToEvenOrUp) {
  EXPECT_EQ(SizeIn(Letterboxed("size: 10, auto: true, stride: 1")), (Size{2, 10}));
  EXPECT_EQ(SizeIn(Letterboxed("size: 10, auto: true, stride: 1, round_up: true")), (Size{3, 10}));
  EXPECT_EQ(SizeIn(Letterboxed("size: 1, auto: true, stride: 1")), (Size{1, 1}));
}

TEST(LetterboxTest, TheUsualFillIsALevel) {
  EXPECT_THAT(LevelsAfter("{name: Letterbox, size: [1, 4]}", GreyRow({1, 2})),
              ElementsAre(114, 1, 2, 114));
  EXPECT_TRUE(Fails(Transformed("[ImageToTensor, Letterbox]", GreyRow({1})), kInvalid, "set fill"));
}

}  // namespace
}  // namespace framefeed::test
