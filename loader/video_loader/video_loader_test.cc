#include "framefeed/loader/video_loader/video_loader.h"

#include <filesystem>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

const std::vector<std::string>& Videos() {
  static const auto& paths =
      *new std::vector<std::string>{MakeClip("a, b.mp4", 20), MakeClip("short.mp4", 2),
                                    MakeClip("c.mkv", 44, "-vf hflip -c:v libx264 -g 12")};
  return paths;
}

// The video and first frame of each batch, after checking its pixels.
std::vector<std::pair<int64_t, int64_t>> Pass(VideoLoader& loader) {
  std::vector<std::pair<int64_t, int64_t>> starts;
  while (const auto batch = Must(loader.Next())) {
    const std::vector<int64_t> rows = ValuesOf<int64_t>(batch->indices);
    EXPECT_THAT(rows, ElementsAre(rows[0], rows[1], rows[0], rows[1] + 2));
    const auto reader =
        Must(VideoReader::Open(Videos()[rows[0]], {.width = 40, .height = 30, .threads = 1}));
    EXPECT_TRUE(BytesOf(batch->frames) ==
                BytesOf(Must(reader->GetBatch(std::vector{rows[1], rows[3]}))));
    starts.emplace_back(rows[0], rows[1]);
  }
  return starts;
}

VideoLoader Make(GridShuffle shuffle, int prefetch) {
  return Must(VideoLoader::Create(Videos(), {.batch_size = 2,
                                             .interval = 1,
                                             .skip = 5,
                                             .shuffle = shuffle,
                                             .prefetch = prefetch,
                                             .max_open = 1,
                                             .reader = {.width = 40, .height = 30, .threads = 1}}));
}

TEST(VideoLoaderTest, WalksTheGridAndStopsUntilReset) {
  VideoLoader loader = Make(GridShuffle::kNone, 0);
  EXPECT_EQ(loader.size(), 9);
  const auto starts = Pass(loader);
  EXPECT_EQ(starts,
            (decltype(starts){
                {0, 0}, {0, 8}, {0, 16}, {2, 0}, {2, 8}, {2, 16}, {2, 24}, {2, 32}, {2, 40}}));
  EXPECT_TRUE(Pass(loader).empty());
  loader.Reset();
  EXPECT_EQ(Pass(loader), starts);
}

TEST(VideoLoaderTest, PrefetchChangesNothingAndResetDrawsANewOrder) {
  for (const GridShuffle shuffle :
       {GridShuffle::kInterleave, GridShuffle::kAll, GridShuffle::kWithinVideo}) {
    VideoLoader plain = Make(shuffle, 0);
    VideoLoader ahead = Make(shuffle, 3);
    const auto first = Pass(plain);
    Must(ahead.Next());
    plain.Reset();
    ahead.Reset();
    const auto second = Pass(plain);
    EXPECT_EQ(Pass(ahead), second);
    EXPECT_NE(first, second);
    EXPECT_TRUE(std::ranges::is_permutation(first, second));
  }
}

TEST(VideoLoaderTest, KeepsFewFilesOpen) {
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  const std::vector<std::string> many(50, Videos()[0]);
  const auto before = descriptors();
  VideoLoader loader = Must(VideoLoader::Create(
      many,
      {.batch_size = 10, .shuffle = GridShuffle::kAll, .max_open = 4, .reader = {.threads = 1}}));
  while (Must(loader.Next())) ASSERT_LE(descriptors(), before + 4);
  EXPECT_TRUE(Fails(VideoLoader::Create({"absent.mp4"}, {}), kNotFound, "absent.mp4"));
}

}  // namespace
}  // namespace framefeed::test
