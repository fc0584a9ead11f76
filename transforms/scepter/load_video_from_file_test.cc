#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

absl::StatusOr<std::vector<int64_t>> Frames(std::string_view options, Fields meta = {}) {
  static const std::string path = MakeClip("a.mp4", 300, "-c:v mpeg4", "32x32");
  meta["video_path"] = path;
  FF_ASSIGN_OR_RETURN(
      const Sample sample,
      Transformed(absl::StrCat("{name: LoadVideoFromFile, num_frames: 8, ", options, "}"),
                  {{{"frame_indices", Tensor()}}, meta}));
  EXPECT_THAT(Pixels(sample).shape(), ElementsAre(8, 32, 32, 3));
  return ValuesOf<int64_t>(*TensorIn(sample.fields.at("frame_indices")));
}

TEST(LoadVideoFromFileTest, MetaChoosesTheClip) {
  EXPECT_THAT(Must(Frames("clip_duration: 2")),
              ElementsAre(120, 128, 136, 145, 153, 162, 170, 179));
  EXPECT_THAT(Must(Frames("clip_duration: 2", {{"clip_id", "2"}, {"num_clips", 3.0}})),
              ElementsAre(240, 248, 256, 265, 273, 282, 290, 299));
  EXPECT_THAT(Must(Frames("sample_type: segment")),
              ElementsAre(19, 56, 94, 131, 169, 206, 244, 281));
  const auto window = ElementsAre(60, 68, 76, 85, 93, 102, 110, 119);
  EXPECT_THAT(Must(Frames("sample_type: uniform", {{"start_sec", 2.0}, {"end_sec", 4.0}})), window);
  EXPECT_THAT(Must(Frames("sample_type: uniform, clip_duration: 2", {{"start_sec", 2.0}})), window);
  EXPECT_TRUE(Fails(Frames("sample_type: uniform"), kInvalid, "end_sec"));
  EXPECT_TRUE(Fails(Frames("sample_type: interval"), kInvalid, "needs clip_duration"));
}

}  // namespace
}  // namespace framefeed::test
