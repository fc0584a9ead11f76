#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ConvertBoundingBoxFormatTest, WritesEachFormatAndCanBeUndone) {
  const Sample before = ImageWithBoxes({8, 16}, {{2, 2, 6, 8}});
  const std::pair<const char*, BoxFormat::Box> cases[] = {
      {"format: xyxy, normalize: true", {0.125, 0.25, 0.375, 1}},
      {"format: xywh", {2, 2, 4, 6}},
      {"format: cxcywh, normalize: true", {0.25, 0.625, 0.25, 0.75}}};
  for (const auto& [keys, expected] : cases) {
    const Sample after =
        Must(Transformed(absl::StrCat("{name: ConvertBoundingBoxFormat, ", keys, "}"), before));
    EXPECT_THAT(BoxesIn(after), ElementsAre(expected));
    EXPECT_EQ(std::get<Boxes>(after.fields.at("boxes")).format.ToCorners(expected),
              BoxesIn(before)[0]);
  }
}

TEST(ConvertBoundingBoxFormatTest, ConvertedBoxesMayBePaddedButNotMoved) {
  const Sample converted = Must(Transformed("{name: ConvertBoundingBoxFormat, format: xywh}",
                                            ImageWithBoxes({8, 16}, {{2, 2, 6, 8}})));
  EXPECT_EQ(BoxesIn(Must(Transformed("{name: PadToMultiple, multiple: 32}", converted))),
            BoxesIn(converted));
  for (const char* step : {"{name: RandomHorizontalFlip, p: 1}", "{name: CenterCrop, size: 8}",
                           "SanitizeBoundingBoxes"})
    EXPECT_TRUE(Fails(Transformed(step, converted), kInvalid, "no longer corners"));
}

TEST(ConvertBoundingBoxFormatTest, ASampleWithoutBoxesPassesOnlyIfThatIsAllowed) {
  EXPECT_TRUE(Fails(Transformed("{name: ConvertBoundingBoxFormat, format: xywh}", GreyRow({5})),
                    kInvalid, "no boxes"));
  EXPECT_TRUE(
      Transformed("{name: ConvertBoundingBoxFormat, format: xywh, missing_ok: true}", GreyRow({5}))
          .ok());
}

}  // namespace
}  // namespace framefeed::test
