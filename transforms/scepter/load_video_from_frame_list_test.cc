#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(LoadVideoFromFrameListTest, OpensOnlyTheFramesThatItTakes) {
  const Tensor frames = Pixels(CoordinateClip(10, 4, 4));
  Opaque names;
  for (int i = 0; i < 10; ++i) names.texts.push_back(absl::StrCat(i, ".png"));
  for (const int i : {3, 6}) Must(WritePng(ScratchPath("list/" + names.texts[i]), frames.Row(i)));
  const Sample sample = Must(Transformed(
      "{name: LoadVideoFromFrameList, num_frames: 2, clip_duration: 2}",
      {.meta = {{"prefix", ScratchPath("list")}, {"frames", names}, {"fps", int64_t{2}}}}));
  const Tensor clip = Pixels(sample);
  EXPECT_EQ(BytesOf(clip.Row(0)), BytesOf(frames.Row(3)));
  EXPECT_EQ(BytesOf(clip.Row(1)), BytesOf(frames.Row(6)));
  EXPECT_FALSE(sample.meta.contains("frames"));
}

}  // namespace
}  // namespace framefeed::test
