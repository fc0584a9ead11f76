#include <sys/wait.h>
#include <unistd.h>

#include "framefeed/decode/internal/saved_index.h"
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

TEST(IndexCacheTest, AVp9IndexThatDoesNotFollowRepeatsIsRebuilt) {
  const std::string path = MakeVp9WithRepeats("repeats.webm");
  const auto open = [&] {
    const auto cache = std::make_shared<IndexCache>(ScratchPath("repeats"));
    return Must(VideoReader::Open(path, {.index_by_decoding = true, .index_cache = cache}));
  };
  open();
  const std::string name = "repeats/" + FilesIn(ScratchPath("repeats")).at(0);
  const std::string good = Contents(ScratchPath(name));
  const auto source = Must(OpenFile(path));
  const std::string key = "-1 decoded " + source->identity();
  internal::VideoIndex old = internal::ParseIndex(good, key, source->version()).value();
  old.follows_repeats = false;
  WriteScratch(name, internal::SerializeIndex(old, key, source->version()));
  open();
  EXPECT_EQ(Contents(ScratchPath(name)), good);
}

TEST(IndexCacheTest, ProcessesMayRace) {
  const std::string path = Large("raced.mkv");
  const std::string folder = ScratchPath("raced");
  for (int i = 0; i < 6; ++i) {
    if (fork() != 0) continue;
    const auto cache = std::make_shared<IndexCache>(folder);
    _exit(Must(VideoReader::Open(path, {.index_cache = cache}))->size() == 200 &&
                  cache->write_status().ok()
              ? 0
              : 1);
  }
  for (int status = 0; wait(&status) > 0;) EXPECT_EQ(status, 0);
  EXPECT_EQ(FilesIn(folder).size(), 1);
  EXPECT_FALSE(Scans(path, folder));
}

TEST(IndexCacheTest, AnUnwritableFolderIsReportedAndReadingGoesOn) {
  const auto cache = std::make_shared<IndexCache>(WriteScratch("a file", ""));
  EXPECT_TRUE(VideoReader::Open(MakeClip("small.mkv", 5), {.index_cache = cache}).ok());
  EXPECT_THAT(cache->write_status().message(), HasSubstr("cannot write"));
}

TEST(IndexCacheTest, VersionOneStillOpens) {
  const internal::VideoIndex expected = {
      .method = internal::VideoIndex::Method::kScan,
      .packets = {{700, 1000, 90, 0}, {800, 1066, 20, 2}, {830, 1033, 10, 1, true}},
      .frames = {{0, 33, 0, 0}, {33, 33, ~uint64_t{0}, 2, true}, {66, 34, 7, 1}},
      .entries = {{0, 0}, {1, 2}},
      .origin = 1000,
      .coded_size = {64, 96},
      .in_place = true,
      .reorder_depth = 1,
      .x264_build = 164};
  EXPECT_EQ(internal::ParseIndex(Contents("tests/formats/index_v1.index"), "key", "v"), expected);
  EXPECT_EQ(internal::ParseIndex(internal::SerializeIndex(expected, "key", "v"), "key", "v"),
            expected);
  EXPECT_FALSE(internal::ParseIndex(internal::SerializeIndex(expected, "key", "v"), "other", "v"));
}

}  // namespace
}  // namespace framefeed::test
