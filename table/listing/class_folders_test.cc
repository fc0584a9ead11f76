#include "framefeed/table/listing/class_folders.h"

#include <filesystem>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::ClassOrder;
using internal::ClipsFrom;
using Texts = std::vector<std::pair<std::string, std::string>>;  // Paths and contents.

// Each sample as "path=class", for a new root with these files. A final slash makes a folder.
absl::StatusOr<std::string> Samples(std::string_view files,
                                    const internal::ListOptions& options = {},
                                    const Texts& texts = {}) {
  static int roots = 0;
  const std::string root = absl::StrCat("root", roots++, "/");
  for (const std::string_view file : absl::StrSplit(files, ' ')) {
    if (file.ends_with('/')) {
      std::filesystem::create_directories(ScratchPath(absl::StrCat(root, file)));
    } else {
      WriteScratch(absl::StrCat(root, file), "");
    }
  }
  for (const auto& [path, text] : texts) WriteScratch(root + path, text);
  FF_ASSIGN_OR_RETURN(const auto table, internal::ListClassFolders(ScratchPath(root), options));
  std::vector<std::string> samples;
  for (int64_t i = 0; i < table.paths.size(); ++i)
    samples.push_back(absl::StrCat(table.paths[i], "=", absl::StrJoin(table.LabelsOf(i), "")));
  return absl::StrJoin(samples, " ");
}

TEST(ClassFoldersTest, AnEmptyFolderKeepsItsNumber) {
  for (const char* empty : {"b/", "b/deep/", "b/.gitkeep", "b/Thumbs.db"})
    EXPECT_EQ(Must(Samples(absl::StrCat("a/1.mp4 c/1.mp4 ", empty))), "a/1.mp4=0 c/1.mp4=2");
  EXPECT_EQ(Must(Samples("1.mp4 b/")), "1.mp4=");
}

TEST(ClassFoldersTest, AFolderOfOtherFilesIsAnErrorOnlyWhereItWouldShiftLabels) {
  EXPECT_EQ(Must(Samples("a/1.mp4 c/1.mp4 notes/a.txt")), "a/1.mp4=0 c/1.mp4=1");
  EXPECT_TRUE(Fails(Samples("a/1.mp4 b/a.txt c/1.mp4"), kInvalid, "give `classes`"));
  EXPECT_EQ(Must(Samples("a/1.mp4 b/a.txt c/1.mp4", {.classes = {"a", "c"}})),
            "a/1.mp4=0 c/1.mp4=1");
}

TEST(ClassFoldersTest, NumberedFoldersNeedAnOrderIfTheTwoDiffer) {
  for (const char* files : {"2/a.mp4 10/a.mp4", "c2/a.mp4 c10/a.mp4", "2_x/a.mp4 10_y/a.mp4"})
    EXPECT_TRUE(Fails(Samples(files), kInvalid, "`classes: by_number`")) << files;
  EXPECT_EQ(Must(Samples("2/a.mp4 10/a.mp4", {.class_order = ClassOrder::kByNumber})),
            "10/a.mp4=1 2/a.mp4=0");
  EXPECT_EQ(Must(Samples("2/a.mp4 10/a.mp4", {.class_order = ClassOrder::kByName})),
            "10/a.mp4=0 2/a.mp4=1");
  EXPECT_EQ(Must(Samples("n02/a.mp4 n10/a.mp4")), "n02/a.mp4=0 n10/a.mp4=1");
  EXPECT_EQ(Must(Samples("DC-10/a.mp4 DC-3/a.mp4 Fokker/a.mp4")),
            "DC-10/a.mp4=0 DC-3/a.mp4=1 Fokker/a.mp4=2");
}

TEST(ClassFoldersTest, SplitsAreNoClasses) {
  for (const char* files : {"train/a/1.mp4 test/a/1.mp4", "Train/1.mp4 Valid/1.mp4 extra/1.mp4",
                            "train2017/1.mp4 val2017/1.mp4", "seg_train/1.mp4 seg_test/1.mp4",
                            "train/a/1.mp4 train/b/1.mp4"})
    EXPECT_TRUE(Fails(Samples(files), kInvalid, "named as splits")) << files;
  EXPECT_EQ(Must(Samples("bus/1.mp4 train/1.mp4")), "bus/1.mp4=0 train/1.mp4=1");
  EXPECT_EQ(Must(Samples("test_tube/1.mp4 train/1.mp4")), "test_tube/1.mp4=0 train/1.mp4=1");
  EXPECT_EQ(Must(Samples("test/1.mp4 train/1.mp4", {.classes = {"train", "test"}})),
            "test/1.mp4=1 train/1.mp4=0");
}

TEST(ClassFoldersTest, MetadataChoosesTheSamplesAndMayLabelThem) {
  constexpr char kFiles[] = "a/1.mp4 b/1.mp4 c/1.mp4";
  const auto with = [&](const Texts& texts) { return Samples(kFiles, {}, texts); };
  EXPECT_EQ(Must(with({{"metadata.csv", "file_name,text\nc/1.mp4,x\n./a/1.mp4,y\n"}})),
            "c/1.mp4=2 a/1.mp4=0");
  EXPECT_EQ(Must(with({{"a/metadata.jsonl", R"({"video_file_name": "1.mp4", "label": 7})"},
                       {"b/metadata.csv", "label,video_file_name\n4,1.mp4\n"}})),
            "a/1.mp4=7 b/1.mp4=4");
  for (const char* other : {"id,year\n1,2020\n", "file_name,label\na/1.wav,5\n"})
    EXPECT_EQ(Must(with({{"metadata.csv", other}})), "a/1.mp4=0 b/1.mp4=1 c/1.mp4=2");
  EXPECT_TRUE(
      Fails(with({{"metadata.csv", "file_name\n"}, {"metadata.jsonl", "{\"file_name\": 1}"}}),
            kInvalid, "both describe one folder"));
}

TEST(ClassFoldersTest, StrayFilesAreNoSamples) {
  EXPECT_EQ(Must(Samples("a/1.mp4 b/1.mp4 intro.mp4")), "a/1.mp4=0 b/1.mp4=1");
  EXPECT_EQ(Must(Samples("a/v/1.jpg b/v/1.jpg preview.gif cover.jpg a/cover.jpg")), "a/v=0 b/v=1");
  EXPECT_EQ(Must(Samples("v/1.jpg v/2.jpg w/1.jpg w/2.jpg cover.jpg")), "v= w=");
  EXPECT_TRUE(Fails(Samples("1.mp4 2.mp4 old/3.mp4"), kInvalid, "may not be classes"));
}

TEST(ClassFoldersTest, ExtractedFramesAndThumbnailsBelongToTheirVideo) {
  for (const char* images :
       {"a/v/1.jpg a/v/2.jpg", "a/v.mp4_frames/1.jpg a/v.mp4_frames/2.jpg",
        "a/frames/v/1.jpg a/frames/v/2.jpg", "a/v.jpg a/v_001.jpg a/v_002.jpg", "a/folder.jpg"})
    EXPECT_EQ(Must(Samples(absl::StrCat("a/v.mp4 ", images))), "a/v.mp4=0") << images;
  EXPECT_EQ(Must(Samples("a/v/v.mp4 a/v/1.jpg a/v/2.jpg")), "a/v/v.mp4=0");
}

TEST(ClassFoldersTest, VideosAndOtherFoldersOfFramesNeedAChoice) {
  constexpr char kFiles[] = "a/w/1.jpg a/w/2.jpg b/v.mp4 b/v/1.jpg b/v/2.jpg";
  EXPECT_TRUE(Fails(Samples(kFiles), kInvalid, "set `clips_from`"));
  EXPECT_EQ(Must(Samples(kFiles, {.clips_from = ClipsFrom::kBoth})), "a/w=0 b/v.mp4=1");
  EXPECT_EQ(Must(Samples(kFiles, {.clips_from = ClipsFrom::kVideos})), "b/v.mp4=0");
  EXPECT_EQ(Must(Samples(kFiles, {.clips_from = ClipsFrom::kFrameFolders})), "a/w=0 b/v=1");
}

}  // namespace
}  // namespace framefeed::test
