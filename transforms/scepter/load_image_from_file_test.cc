#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(LoadImageFromFileTest, KeysPrefixAndOrder) {
  const std::string path = ScratchPath("in/a.png");
  Must(WritePng(path, Pixels(CoordinateImage(5, 20), "image")));
  const Sample sample = Must(Transformed(
      "{name: LoadImageFromFileList, file_keys: [src_path_2, mask], rgb_order: BGR}",
      {.meta = {{"prefix", ScratchPath("in")}, {"src_path_2", "a.png"}, {"mask", path}}}));
  for (const char* key : {"src_2", "mask"})
    EXPECT_THAT(ValuesOf<uint8_t>(Pixels(sample, key).Row(4).Row(17)), ElementsAre(0, 17, 4));
  EXPECT_EQ(std::get<std::string>(sample.meta.at("rgb_order")), "BGR");
  EXPECT_TRUE(Fails(Transformed("LoadCvImageFromFile", {}), kInvalid, "meta has no 'img_path'"));
  EXPECT_TRUE(Fails(Transformed("LoadPILImageFromFile", {.meta = {{"img_path", "absent.jpg"}}}),
                    kNotFound, "absent.jpg"));
}

}  // namespace
}  // namespace framefeed::test
