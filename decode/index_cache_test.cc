#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "framefeed/decode/internal/index/saved_index.h"
#include "framefeed/decode/internal/index/saved_index.pb.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/io/list_files.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/counting_source.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

std::vector<std::string> FilesIn(const std::string& folder) {
  return Must(ListFiles(folder, [](auto) { return true; }));
}

// Whether opening through a fresh cache on `folder` had to read all of the file.
bool Scans(const std::string& path, const std::string& folder, int64_t frames = 200) {
  const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
  const auto reader =
      Must(VideoReader::Open(source, {.index_cache = std::make_shared<IndexCache>(folder)}));
  const bool scanned = source->bytes_read > source->size() * 9 / 10;
  EXPECT_EQ(reader->size(), frames);
  const auto uncached = Must(VideoReader::Open(path));
  for (const int64_t i : {frames - 7, int64_t{3}})
    EXPECT_TRUE(BytesOf(Must(reader->Get(i))) == BytesOf(Must(uncached->Get(i))));
  return scanned;
}

std::string Large(const std::string& name, int frames = 200) {
  return MakeClip(name, frames, "-c:v libx264 -g 12 -crf 5", "160x120");
}

TEST(IndexCacheTest, AScanIsPaidOnceAndNothingIsWrittenBesideTheVideo) {
  for (const std::string name : {"a.mkv", "b.avi"}) {
    const std::string path = Large("videos/" + name);
    EXPECT_TRUE(Scans(path, ScratchPath("once")));
    EXPECT_FALSE(Scans(path, ScratchPath("once")));
  }
  EXPECT_THAT(FilesIn(ScratchPath("videos")), ElementsAre("a.mkv", "b.avi"));
}

TEST(IndexCacheTest, StaleAndDamagedIndexesAreRebuilt) {
  const std::string folder = ScratchPath("rebuilt/");
  EXPECT_TRUE(Scans(Large("changing.mkv", 150), folder, 150));
  const std::string path = Large("changing.mkv");
  EXPECT_TRUE(Scans(path, folder));
  const std::string name = "rebuilt/" + FilesIn(folder).at(0);
  const std::string good = Contents(ScratchPath(name));
  std::string changed = good;
  changed[good.size() / 2] ^= 1;
  for (const std::string& bytes : {changed, good.substr(0, 100), std::string()}) {
    WriteScratch(name, bytes);
    EXPECT_TRUE(Scans(path, folder));
    EXPECT_EQ(Contents(ScratchPath(name)), good);
  }
}

// Replaces the one index in a scratch folder by what an earlier version would have saved. `spoil`
// adds that version's faults.
void Downgrade(const std::string& path, const std::string& folder,
               const std::function<void(internal::VideoIndex&)>& spoil, int version) {
  const std::string name = folder + "/" + FilesIn(ScratchPath(folder)).at(0);
  const auto source = Must(OpenFile(path));
  internal::SavedIndexFile file;
  internal::SavedIndex saved;
  ASSERT_TRUE(file.ParseFromString(Contents(ScratchPath(name))) &&
              saved.ParseFromString(file.index()));
  internal::VideoIndex index =
      internal::ParseIndex(file.SerializeAsString(), saved.key(), source->version()).value().index;
  index.key_headers = 0;
  spoil(index);
  ASSERT_TRUE(
      file.ParseFromString(internal::SerializeIndex(index, saved.key(), source->version())));
  file.set_version(version);
  WriteScratch(name, file.SerializeAsString());
}

// The one index in a scratch folder, after the video was opened through it.
std::string SavedAfterOpening(const std::string& path, const std::string& folder) {
  Must(VideoReader::Open(path, {.index_cache = std::make_shared<IndexCache>(ScratchPath(folder))}));
  return Contents(ScratchPath(folder + "/" + FilesIn(ScratchPath(folder)).at(0)));
}

TEST(IndexCacheTest, VersionOneIsRebuilt) {
  const std::string path = Large("one.mkv");
  const std::string good = SavedAfterOpening(path, "first");
  const std::string name = "first/" + FilesIn(ScratchPath("first")).at(0);
  Downgrade(path, "first", [](internal::VideoIndex&) {}, 1);
  EXPECT_TRUE(Scans(path, ScratchPath("first")));
  EXPECT_TRUE(Contents(ScratchPath(name)) == good);

  WriteScratch(name, Contents("tests/formats/index_v1.index"));
  EXPECT_TRUE(Scans(path, ScratchPath("first")));
  EXPECT_TRUE(Contents(ScratchPath(name)) == good);
}

TEST(IndexCacheTest, VersionTwoIsUsedWhereItSuffices) {
  for (const std::string name : {"two.mkv", "two.avi"}) {
    const std::string path = Large(name);
    EXPECT_TRUE(Scans(path, ScratchPath(name + "_cache")));
    Downgrade(path, name + "_cache", [](internal::VideoIndex&) {}, 2);
    EXPECT_FALSE(Scans(path, ScratchPath(name + "_cache")));
  }
}

TEST(IndexCacheTest, VersionTwoIsRebuiltWhereItMayBeWrong) {
  using Frame = internal::VideoIndex::Frame;
  const std::pair<std::string, std::function<void(Frame&)>> cases[] = {
      {MakeClip("table.mp4", 30), [](Frame& frame) { ++frame.duration; }},
      {MakeClip("bare.h264", 30), [](Frame& frame) { frame.duration = 1; }},
      {MakeClip("lost.avi", 30), [](Frame& frame) { frame.lost = true; }}};
  for (int number = 0; const auto& [path, spoil_frame] : cases) {
    const std::string folder = absl::StrCat("second", number++);
    const std::string good = SavedAfterOpening(path, folder);
    const auto spoil = [&](internal::VideoIndex& index) {
      std::vector<Frame> frames = index.frames.Unpacked();
      spoil_frame(frames.back());
      index.frames = internal::VideoIndex::Frames(frames);
    };
    Downgrade(path, folder, spoil, 2);
    EXPECT_TRUE(SavedAfterOpening(path, folder) == good) << path;
  }
}

// Counts its opening as a scan if it reads nearly all of the file.
bool ScansThrough(const std::string& path, const std::shared_ptr<IndexCache>& cache) {
  const auto source = std::make_shared<CountingSource>(Must(OpenFile(path)));
  EXPECT_EQ(Must(VideoReader::Open(source, {.index_cache = cache}))->size(), 200);
  return source->bytes_read > source->size() * 9 / 10;
}

TEST(IndexCacheTest, OfSeveralProcessesOneScans) {
  const std::string path = Large("raced.mkv");
  const std::string folder = ScratchPath("raced");
  for (int i = 0; i < 6; ++i) {
    if (fork() != 0) continue;
    const auto cache = std::make_shared<IndexCache>(folder);
    const bool scanned = ScansThrough(path, cache);
    _exit(testing::Test::HasFailure() || !cache->write_status().ok() ? 100 : scanned);
  }
  int scans = 0;
  for (int status = 0; wait(&status) > 0;) scans += WIFEXITED(status) ? WEXITSTATUS(status) : 100;
  EXPECT_EQ(scans, 1);
  EXPECT_EQ(FilesIn(folder).size(), 1);
  EXPECT_FALSE(Scans(path, folder));
}

TEST(IndexCacheTest, OfSeveralThreadsOneScans) {
  const std::string path = Large("herd.mkv");
  const auto cache = std::make_shared<IndexCache>("");
  std::atomic<int> scans = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) threads.emplace_back([&] { scans += ScansThrough(path, cache); });
  threads.clear();
  EXPECT_EQ(scans, 1);
}

TEST(IndexCacheTest, MemoryKeepsToItsBudget) {
  const std::string paths[] = {Large("first.mkv"), Large("second.mkv")};
  for (const int64_t budget : {100 << 10, 1 << 20}) {
    const auto cache = std::make_shared<IndexCache>("", budget);
    for (const std::string& path : paths) EXPECT_TRUE(ScansThrough(path, cache));
    EXPECT_EQ(ScansThrough(paths[0], cache), budget < 1 << 20);
  }
}

TEST(IndexCacheTest, AnUnwritableFolderIsReportedAndReadingGoesOn) {
  const auto cache = std::make_shared<IndexCache>(WriteScratch("a file", ""));
  EXPECT_TRUE(VideoReader::Open(MakeClip("small.mkv", 5), {.index_cache = cache}).ok());
  EXPECT_THAT(cache->write_status().message(), HasSubstr("cannot write"));
}

TEST(IndexCacheTest, EachVersionFromTheSecondStillOpens) {
  internal::VideoIndex expected = {
      .method = internal::VideoIndex::Method::kScan,
      .packets = {{700, 1000, 90, 0}, {800, 1066, 20, 2}, {830, 1033, 10, 1, true}},
      .frames = {{0, 33, 0, 0}, {33, 33, ~uint64_t{0}, 2, true}, {66, 34, 7, 1}},
      .entries = {{0, 0}, {1, 2}},
      .origin = 1000,
      .coded_size = {64, 96},
      .in_place = true,
      .reorder_depth = 1,
      .x264_build = 164};
  const auto parsed = [](const std::string& bytes) {
    return internal::ParseIndex(bytes, "key", "v").value().index;
  };
  EXPECT_FALSE(internal::ParseIndex(Contents("tests/formats/index_v1.index"), "key", "v"));
  expected.header_changes = {{0, 11}, {2, ~uint64_t{5}}};
  expected.color_tags = {{0, 1, 2, 3, 4}};
  expected.time_scale = 1024;
  expected.orientation = {.transpose = true, .mirror_y = true};
  EXPECT_EQ(parsed(Contents("tests/formats/index_v2.index")), expected);
  expected.key_headers = 77;
  EXPECT_EQ(parsed(Contents("tests/formats/index_v3.index")), expected);
  EXPECT_EQ(parsed(internal::SerializeIndex(expected, "key", "v")), expected);
  EXPECT_FALSE(internal::ParseIndex(internal::SerializeIndex(expected, "key", "v"), "other", "v"));
}

}  // namespace
}  // namespace framefeed::test
