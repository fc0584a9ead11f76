#include "framefeed/core/config/registry.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/flat_png.h"

namespace framefeed::test {
namespace {

Registry<Dataset>::Result Open(std::string_view keys) {
  for (const char* name : {"images/x/a_rgb.png", "images/x/b_rgb.png", "images/c_rgb.png"})
    WriteLevels(name, {2, 3}, 100);
  WriteLevels("masks/x/a_ids.png", {2, 3}, 7);
  WriteLevels("masks/x/a_colors.png", {2, 3}, 8);
  WriteLevels("masks/x/b_ids.png", {3, 2}, 9);
  return Registry<Dataset>::Parse(
      absl::StrCat("{name: Segmentation, images: ", ScratchPath("images"),
                   ", masks: ", ScratchPath("masks"), ", ", keys, "}"));
}

TEST(SegmentationTest, PairsFilesByNameAndSaysWhatIsLeftOut) {
  const internal::WarningCollector collector;
  const auto dataset = Must(Open("image_suffix: _rgb, mask_suffix: _ids"));
  ASSERT_EQ(dataset->table().size(), 2);
  const auto masks = std::get<Masks>(Must(dataset->Load({.index = 0})).fields.at("masks"));
  EXPECT_THAT(ValuesOf<uint8_t>(Must(masks.pixels.Render())), ElementsAre(7, 7, 7, 7, 7, 7));
  EXPECT_EQ(masks.fill, 255);
  EXPECT_TRUE(
      Fails(dataset->Load({.index = 1}), kDataLoss, "b_ids.png: it is 2x3, but its image is 3x2"));
  ASSERT_EQ(collector.warnings().size(), 1);
  EXPECT_THAT(collector.warnings()[0].path, HasSubstr("c_rgb.png"));
}

TEST(SegmentationTest, AListChoosesAndOrders) {
  const std::string suffixes = "image_suffix: _rgb, mask_suffix: _ids, list: ";
  EXPECT_THAT(
      Must(Open(suffixes + WriteScratch("train.txt", "x/b \r\n\r\nx/a")))->table().NameOf(0),
      HasSubstr("b_rgb"));
  EXPECT_TRUE(Fails(Open(suffixes + WriteScratch("val.txt", "c\n")), kInvalid, "'c' has no mask"));
  EXPECT_TRUE(Fails(Open(""), kInvalid, "set image_suffix and mask_suffix"));
}

}  // namespace
}  // namespace framefeed::test
