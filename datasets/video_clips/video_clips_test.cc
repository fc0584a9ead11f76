#include "framefeed/core/config/registry.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/decode/audio_reader.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

Registry<Dataset>::Result Make(std::string_view options,
                               std::string_view sampler = "{name: Uniform, num_frames: 3}") {
  return Registry<Dataset>::Parse(
      absl::StrCat("{name: VideoClips, sampler: ", sampler, ", ", options, "}"));
}

template <typename T>
T Field(const Dataset& dataset, int64_t index, const std::string& key) {
  return std::get<T>(Must(dataset.Load({.index = index})).fields.at(key));
}

Tensor FrameIndices(const Dataset& dataset, int64_t index) {
  return std::get<Tensor>(Field<Rows>(dataset, index, "frame_indices").values);
}

TEST(VideoClipsTest, SubFoldersAreTheClasses) {
  for (const char* name : {"root/dog/deep/a.MP4", "root/cat/b.mkv", "root/loose.mp4"})
    MakeClip(name, 9);
  for (const char* name : {"root/cat/._b.mkv", "root/cat/Thumbs.db", "root/notes/readme.txt"})
    WriteScratch(name, "x");
  const auto dataset = Must(Make("root: " + ScratchPath("root")));
  EXPECT_THAT(dataset->table().classes(), ElementsAre("cat", "dog"));
  ASSERT_EQ(dataset->table().size(), 2);
  for (const int64_t i : {0, 1}) EXPECT_EQ(Field<int64_t>(*dataset, i, "label"), i);
  const std::string path = ScratchPath("root/cat/b.mkv");
  EXPECT_EQ(std::get<std::string>(Must(dataset->Load({.index = 0})).meta.at("video_path")), path);
  const std::vector<int64_t> frames = ValuesOf<int64_t>(FrameIndices(*dataset, 0));
  EXPECT_THAT(frames, ElementsAre(0, 4, 8));
  EXPECT_TRUE(BytesOf(Must(Field<Picture>(*dataset, 0, "video").Render())) ==
              BytesOf(Must(Must(VideoReader::Open(path))->GetBatch(frames))));
  EXPECT_TRUE(
      Fails(Make("root: " + ScratchPath("root/notes")), kInvalid, "notes: there is no video"));
}

TEST(VideoClipsTest, ListRowsCarryTimesLabelsAndCaptions) {
  MakeClip("listed/a.mp4", 60);
  const auto dataset =
      Must(Make("list: " + WriteScratch("listed/list.csv",
                                        "path,start,end,labels,caption\na.mp4,0.5,1,2|0,a pattern\n"
                                        "a.mp4,1.5,99,1,\na.mp4,7,8,1,\nb.mp4,0,1,1,\n")));
  EXPECT_THAT(ValuesOf<int64_t>(FrameIndices(*dataset, 0)), ElementsAre(15, 22, 29));
  EXPECT_THAT(ValuesOf<int64_t>(FrameIndices(*dataset, 1)), ElementsAre(45, 52, 59));
  EXPECT_THAT(ValuesOf<float>(Field<Tensor>(*dataset, 0, "labels")), ElementsAre(1, 0, 1));
  EXPECT_EQ(std::get<std::string>(Must(dataset->Load({.index = 0})).meta.at("caption")),
            "a pattern");
  EXPECT_TRUE(Fails(dataset->Load({.index = 2}), kOutOfRange, "a.mp4: 7 s is outside its 2 s"));
  EXPECT_TRUE(Fails(dataset->Load({.index = 3}), kNotFound, "b.mp4"));
}

std::vector<int64_t> FramesOfRow(const std::string& list, std::string_view more = "") {
  const auto dataset =
      Must(Make(absl::StrCat("list: ", WriteScratch("rates/list.csv", list), more)));
  return ValuesOf<int64_t>(FrameIndices(*dataset, 0));
}

TEST(VideoClipsTest, FramesOfARowCountAtItsOwnRate) {
  MakeClip("rates/a.mp4", 60);
  EXPECT_THAT(FramesOfRow("path,start_frame,end_frame\na.mp4,10,21"), ElementsAre(10, 15, 20));
  EXPECT_THAT(FramesOfRow("path,start_frame,end_frame\na.mp4,55,99"), ElementsAre(55, 57, 59));
  EXPECT_THAT(FramesOfRow("path,start_frame,end_frame,fps\na.mp4,50,55,29.97"),
              ElementsAre(50, 52, 54));
  EXPECT_THAT(FramesOfRow("path,start_frame,end_frame,fps\na.mp4,10,15,10"),
              ElementsAre(30, 37, 44));
}

TEST(VideoClipsTest, AFileThatIsCutToItsRowIsNotCutAgain) {
  MakeClip("rates/a.mp4", 60);
  const auto dataset =
      Must(Make("list: " + WriteScratch("rates/cut.csv", "path,start,end\na.mp4,1,3")));
  EXPECT_TRUE(Fails(dataset->Load({.index = 0}), kInvalid, "cut already"));
  EXPECT_THAT(FramesOfRow("path,start,end\na.mp4,1,3", ", columns: {start: meta, end: meta}"),
              ElementsAre(0, 29, 59));
}

TEST(VideoClipsTest, SecondsInAFolderOfFramesNeedItsRate) {
  const std::string frame = Contents(MakeClip("frame.png", 1, "-c:v png"));
  for (int i = 0; i < 20; ++i) WriteScratch(absl::StrCat("rates/v/", i, ".png"), frame);
  EXPECT_THAT(FramesOfRow("path,start,end,fps\nv,1,2,5"), ElementsAre(5, 7, 9));
  EXPECT_THAT(FramesOfRow("path,start,end\nv,1,2", ", frame_folder_fps: 7"),
              ElementsAre(7, 10, 13));
  EXPECT_THAT(FramesOfRow("path,start_frame,end_frame\nv,2,7"), ElementsAre(2, 4, 6));
  EXPECT_TRUE(Fails(Make("list: " + WriteScratch("rates/list.csv", "path,start,end\nv,0,0.1")),
                    kInvalid, "set frame_folder_fps"));
  const std::string root = "root: " + ScratchPath("rates/v");
  for (const char* sampler : {"{name: Strided, num_frames: 2, fps: 8}", "{name: ByRate}",
                              "{name: Interval, num_frames: 2, clip_duration: 1}",
                              "{name: Uniform, num_frames: 2, start_sec: 0.1}"})
    EXPECT_TRUE(Fails(Make(root, sampler), kInvalid, "the sampler counts in seconds")) << sampler;
  for (const char* sampler :
       {"{name: Strided, num_frames: 2, stride: 3}", "{name: Segment, num_frames: 3}",
        "{name: Uniform, num_frames: 7, num_clips: 3}"})
    EXPECT_TRUE(Make(root, sampler).ok()) << sampler;
}

TEST(VideoClipsTest, KeyFramesAreTakenFromWithinTheRow) {
  MakeClip("keys/a.mp4", 120, "-c:v libx264 -g 20 -sc_threshold 0");
  const std::string list =
      WriteScratch("keys/list.csv", "path,start,end\na.mp4,0,4\na.mp4,1,3\na.mp4,0.1,0.5\n");
  const auto dataset =
      Must(Make("list: " + list, "{name: ApproximateKeyFrames, num_frames: 4, mode: even}"));
  const auto frames = [&](int64_t row) { return ValuesOf<int64_t>(FrameIndices(*dataset, row)); };
  EXPECT_THAT(frames(0), ElementsAre(20, 40, 80, 100));
  EXPECT_THAT(frames(1), ElementsAre(40, 60, 60, 80));
  EXPECT_THAT(frames(2), ElementsAre(3, 3, 3, 3));
}

TEST(VideoClipsTest, InspectingManyRowsDecodesTheirVideoOnce) {
  MakeClip("rows/a.mp4", 60);
  const auto dataset =
      Must(Make("list: " + WriteScratch("rows/list.csv",
                                        "path,start,end\na.mp4,0,1\na.mp4,1,2\na.mp4,1,9\n")));
  internal::WorkMeter meter;
  const internal::WorkScope scope(internal::Work::kDecoding, &meter);
  Findings findings;
  for (int64_t row = 0; row < 3; ++row) Must(dataset->Inspect(row, findings));
  EXPECT_EQ(meter.Total(internal::Work::kFramesDecoded), 60);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, Finding::Kind::kDoubtful);
}

TEST(VideoClipsTest, AFolderOfFramesIsListedAgainOnlyOnceItChanges) {
  const std::string frame = Contents(MakeClip("frame.png", 1, "-c:v png"));
  for (const char* name : {"folders/a/1.png", "folders/a/2.png"}) WriteScratch(name, frame);
  const std::filesystem::path folder = ScratchPath("folders/a");
  const auto dataset = Must(Make("root: " + ScratchPath("folders")));
  const auto last_frame = [&] { return ValuesOf<int64_t>(FrameIndices(*dataset, 0)).back(); };
  EXPECT_EQ(last_frame(), 1);
  const auto listed = std::filesystem::last_write_time(folder);
  WriteScratch("folders/a/3.png", frame);
  std::filesystem::last_write_time(folder, listed);
  EXPECT_EQ(last_frame(), 1);
  std::filesystem::last_write_time(folder, listed + std::chrono::seconds(1));
  EXPECT_EQ(last_frame(), 2);
}

TEST(VideoClipsTest, SeveralClipsEachWithItsSound) {
  const std::string path =
      MakeClip("sound/a.mov", 60, "-f lavfi -i anoisesrc=d=2:r=8000 -c:a pcm_s16le");
  MakeClip("sound/silent.mp4", 60);
  constexpr char kTwoClips[] =
      "{name: Strided, num_frames: 4, stride: 3, mode: even, num_clips: 2}";
  const auto with = [&](const char* audio) {
    return Must(Make(absl::StrCat("root: ", ScratchPath("sound"), ", audio: ", audio), kTwoClips));
  };
  const auto dataset = with("{sample_rate: 6000}");
  EXPECT_THAT(Field<Picture>(*dataset, 0, "video").shape(), ElementsAre(2, 4, 64, 96, 3));
  EXPECT_THAT(ValuesOf<int64_t>(FrameIndices(*dataset, 0).Row(1)), ElementsAre(50, 53, 56, 59));
  const Tensor audio = Field<Tensor>(*dataset, 0, "audio");
  EXPECT_THAT(audio.shape(), ElementsAre(2, 1, 2000));
  EXPECT_TRUE(
      BytesOf(audio.Row(1)) ==
      BytesOf(Must(Must(AudioReader::Open(path, {.sample_rate = 6000})).Read(50 / 30.0, 2))));
  EXPECT_TRUE(Fails(dataset->Load({.index = 1}), kDataLoss, "silent.mp4: it has no audio"));
  EXPECT_EQ(
      ValuesOf<float>(Field<Tensor>(*with("{duration: 0.01, allow_missing: true}"), 1, "audio")),
      std::vector<float>(320));
}

}  // namespace
}  // namespace framefeed::test
