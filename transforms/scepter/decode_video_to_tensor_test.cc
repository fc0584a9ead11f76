#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(DecodeVideoToTensorTest, SpacesFramesAtTheTargetRate) {
  const std::string path = MakeClip("a.avi", 300, "-c:v mpeg4", "32x32");
  const auto video = Must(VideoReader::Open(path));
  const auto gives = [&](std::string_view options, const std::vector<int64_t>& frames,
                         double clip = 0, double clips = 1) {
    const Sample sample = {.meta = {{"video_path", path}, {"clip_id", clip}, {"num_clips", clips}}};
    EXPECT_TRUE(BytesOf(PixelsAfter(absl::StrCat("{name: DecodeVideoToTensor, ", options, "}"),
                                    sample)) == BytesOf(Must(video->GetBatch(frames))))
        << options;
  };
  gives("num_frames: 8", {134, 138, 142, 147, 151, 156, 160, 165});
  gives("num_frames: 3, sample_minus_interval: true", {96, 100, 104}, 1, 3);
  gives("num_frames: 2, target_fps: 15", {142, 157});
  gives("num_frames: 1", {149});
  gives("num_frames: 2, sample_mode: segment", {75, 225});
  const Sample twice = Must(Transformed("{name: DecodeVideoToTensor, num_frames: 2, repeat: 2}",
                                        {.meta = {{"video_path", path}, {"clip_id", -1.0}}}));
  EXPECT_FALSE(BytesOf(Pixels(twice, "video-0")) == BytesOf(Pixels(twice, "video-1")));
}

}  // namespace
}  // namespace framefeed::test
