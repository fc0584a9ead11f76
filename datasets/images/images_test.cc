#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(ImagesTest, FoldersAndListsGiveTheSameSamples) {
  for (const auto& [name, side] : {std::pair{"set/dog/b.PNG", 3}, {"set/cat/deep/a.jpeg", 2}}) {
    const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {side, side}));
    std::ranges::fill(pixels.values<uint8_t>(), 0);
    Must(WritePng(ScratchPath(name), pixels));
  }
  WriteScratch("set/cat/._a.jpg", "junk");
  const std::string list = WriteScratch(
      "set/list.csv", "class;image;start\r\ncat;cat\\deep\\a.jpeg;soon\r\ndog;dog/b.PNG;\r\n");
  for (const std::string& option : {"root: " + ScratchPath("set"), "list: " + list}) {
    const auto images = Must(Registry<Dataset>::Parse("{name: Images, " + option + "}"));
    ASSERT_EQ(images->table().size(), 2);
    EXPECT_THAT(images->table().classes(), ElementsAre("cat", "dog"));
    const Sample sample = Must(images->Load({.index = 1}));
    EXPECT_THAT(std::get<Picture>(sample.fields.at("image")).shape(), ElementsAre(3, 3, 3));
    EXPECT_EQ(std::get<int64_t>(sample.fields.at("label")), 1);
    EXPECT_EQ(std::get<std::string>(sample.meta.at("img_path")), ScratchPath("set/dog/b.PNG"));
  }
  EXPECT_FALSE(
      Must(Must(Registry<Dataset>::Parse("{name: Images, load: false, list: " + list + "}"))
               ->Load({.index = 0}))
          .fields.contains("image"));
  WriteScratch("none/a.txt", "");
  EXPECT_TRUE(Fails(Registry<Dataset>::Parse("{name: Images, root: " + ScratchPath("none") + "}"),
                    kInvalid, "there is no image"));
}

}  // namespace
}  // namespace framefeed::test
