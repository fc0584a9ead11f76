#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

void Write(const std::string& name, uint8_t level, int width = 30) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {20, width}));
  std::ranges::fill(pixels.values<uint8_t>(), level);
  Must(WritePng(ScratchPath(name), pixels));
}

absl::StatusOr<std::shared_ptr<const Dataset>> Open(std::string_view root,
                                                    std::string_view options) {
  return Registry<Dataset>::Parse(
      absl::StrCat("{name: Vos, root: ", ScratchPath(root), ", ", options, "}"));
}

Tensor MasksOf(const Dataset& vos, int64_t index) {
  return Must(std::get<Masks>(Must(vos.Load({.index = index})).fields.at("masks")).pixels.Render());
}

TEST(VosTest, FramesAndClips) {
  for (const char* frame : {"a/2.jpg", "a/10.jpg", "a/11.jpg", "b/0.jpg"})
    Write(absl::StrCat("v/JPEGImages/", frame), 0);
  Write("v/Annotations/a/10.png", 1);
  Write("v/Annotations/a/11.png", 2, 29);
  Write("v/Annotations/b/0.png", 3, 10);
  const auto first_only = Must(Open("v", "size: 10"));
  ASSERT_EQ(first_only->table().size(), 4);
  for (int i = 0; i < 3; ++i)
    EXPECT_THAT(MasksOf(*first_only, i).shape(), ElementsAre(i % 2, 10, 15));
  EXPECT_TRUE(Fails(first_only->Load({.index = 3}), kDataLoss, "b/0.png: it is 10x20"));
  EXPECT_THAT(MasksOf(*Must(Open("v", "use_all_mask: true")), 2).shape(), ElementsAre(1, 20, 29));

  const auto clips = Must(Open("v", "sampler: {name: Strided, num_frames: 2, stride: 1}"));
  const Tensor masks = MasksOf(*clips, 0);
  EXPECT_THAT(masks.shape(), ElementsAre(2, 20, 30));
  EXPECT_EQ(std::ranges::count(masks.Row(1).values<uint8_t>(), 2), 20 * 30);
  EXPECT_TRUE(
      Fails(clips->Load({.index = 1}), kDataLoss, "b/0.png: it is 10x20, but its frame is 30x20"));
}

TEST(VosTest, WithMaxObjectsAClipStartsAtAnObjectAndLosesLaterOnes) {
  for (int frame = 0; frame < 6; ++frame) {
    for (const char* video : {"a/", "b/"})
      Write(absl::StrCat("m/JPEGImages/", video, frame, ".jpg"), 0);
    Write(absl::StrCat("m/Annotations/a/", frame, ".png"), frame < 4 ? 0 : frame);
    Write(absl::StrCat("m/Annotations/b/", frame, ".png"), 0);
  }
  const auto clips = Must(Open("m", "max_objects: 3, sampler: {name: Strided, num_frames: 2}"));
  for (int seed = 0; seed < 10; ++seed) {
    const Sample sample = Must(clips->Load({.index = 0, .random = Random(seed)}));
    const Tensor masks = Must(std::get<Masks>(sample.fields.at("masks")).pixels.Render());
    EXPECT_THAT(ValuesOf<uint8_t>(masks.Row(0)), ::testing::Each(4));
    EXPECT_THAT(ValuesOf<uint8_t>(masks.Row(1)), ::testing::Each(0));
  }
  EXPECT_TRUE(Fails(clips->Load({.index = 1}), kInvalid, "starts at a frame with an object"));
}

TEST(VosTest, MistakesInTheMetaFile) {
  Write("y/all_frames/valid_all_frames/JPEGImages/a/0.jpg", 0);
  Write("y/valid/Annotations/a/0.png", 0);
  const std::pair<const char*, const char*> cases[] = {
      {"{\"videos\": ", "it is not valid JSON"},
      {R"({"videos": {}})", "it does not list the video 'a'"},
      {R"({"videos": {"a": {"objects": {"1": {}}}}})",
       "videos.a.objects.1 has no list of `frames`"}};
  for (const auto& [text, message] : cases) {
    WriteScratch("y/valid/meta.json", text);
    EXPECT_TRUE(
        Fails(Open("y", "layout: youtube_vos"), kInvalid, absl::StrCat("meta.json: ", message)));
  }
}

}  // namespace
}  // namespace framefeed::test
