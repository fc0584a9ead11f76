#include "framefeed/decode/clip_runs.h"

#include <atomic>
#include <thread>

#include "framefeed/core/random.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using internal::ClipRuns;

// Windows of six frames, each read by a reader of its own as in a dataset.
struct Windows {
  Windows(std::string video, int64_t stride, int64_t step, int threads, int runs = 1)
      : path(std::move(video)) {
    const int64_t frames = Must(VideoReader::Open(path, reading))->size();
    const auto frames_of = [=](int64_t clip) {
      std::vector<int64_t> chosen(6);
      for (int64_t k = 0; k < 6; ++k) chosen[k] = clip * step + k * stride;
      return chosen;
    };
    clips = {(frames - 5 * stride - 1) / step + 1, [](int64_t) { return true; }, frames_of, threads,
             runs};
  }

  absl::StatusOr<Tensor> Read(int64_t clip, bool joins = true) {
    const auto reader = Must(VideoReader::Open(path, reading));
    if (joins) runs.Join(*reader, clip, clips);
    auto frames = reader->GetBatch(clips.frames_of(clip));
    if (joins) packets += reader->PacketsDecoded();
    return frames;
  }

  void ExpectAsIfAlone(int64_t clip) {
    const auto shared = Read(clip);
    const auto alone = Read(clip, /*joins=*/false);
    ASSERT_EQ(shared.status(), alone.status());
    EXPECT_TRUE(!alone.ok() || BytesOf(*shared) == BytesOf(*alone)) << "clip " << clip;
  }

  std::string path;
  VideoReaderOptions reading = {.threads = 1, .index_cache = std::make_shared<IndexCache>("")};
  ClipRuns runs;
  ClipRuns::Clips clips;
  std::atomic<int64_t> packets = 0;
};

const std::string& Video() {
  static const std::string path =
      MakeClip("runs.mp4", 700, "-c:v libx264 -g 50 -x264-params b-adapt=0:scenecut=0", "48x32");
  return path;
}

TEST(ClipRunsTest, TwoRunsInOneVideoEachGoOnFromWhereTheyAre) {
  Windows windows(Video(), 1, 2, /*threads=*/1, /*runs=*/2);
  for (int64_t clip = 0; clip < 100; ++clip) {
    Must(windows.Read(clip));
    Must(windows.Read(200 + clip));
  }
  // Each run has 204 frames, and its decoder reads a few packets further.
  EXPECT_THAT(windows.packets, ::testing::AllOf(::testing::Ge(408), ::testing::Le(420)));
}

TEST(ClipRunsTest, FramesThatNoClipWantsAreStillLeftOut) {
  Windows windows(Video(), 4, 4, /*threads=*/1);
  for (int64_t clip = 0; clip < windows.clips.count; ++clip) Must(windows.Read(clip));
  EXPECT_LT(windows.packets, 700 * 0.9);
}

TEST(ClipRunsTest, AClipThatArrivesLateFindsItsFrames) {
  Windows windows(Video(), 1, 2, /*threads=*/4);
  for (const int64_t clip : {9, 3, 0, 20, 1}) windows.ExpectAsIfAlone(clip);
  EXPECT_LT(windows.packets, 60);
}

TEST(ClipRunsTest, AnInterruptedClipCanBeReadAgain) {
  Windows windows(Video(), 1, 2, /*threads=*/1);
  for (int polls = 0; polls < 12; ++polls) {
    {
      const InterruptScope scope([left = polls]() mutable { return left-- <= 0; });
      const absl::Status status = windows.Read(10 * polls).status();
      EXPECT_TRUE(status.ok() || absl::IsCancelled(status));
    }
    windows.ExpectAsIfAlone(10 * polls);
  }
}

TEST(ClipRunsTest, ThreadsGetWhatTheyWouldGetAloneAlsoFromADamagedVideo) {
  const std::string large =
      MakeClip("large.mp4", 60, "-c:v libx264 -preset ultrafast -g 25", "1920x1080");
  const std::string damaged =
      Remux(Video(), "damaged.mp4", "", R"(-bsf:v noise=amount=eq(n\,124))");
  for (int64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    // Large frames fill the rings, so that threads must wait for each other.
    const std::string& path = seed == 0 ? large : (seed % 2 == 0 ? Video() : damaged);
    const int threads = seed == 0 ? 2 : static_cast<int>(random.Integer(2, 6));
    Windows windows(path, random.Integer(1, 3), random.Integer(4, 9), threads);
    if (seed == 0) windows.reading.width = windows.reading.height = 16;
    std::atomic<int64_t> next = 0;
    std::vector<std::jthread> readers;
    readers.reserve(4);
    for (int i = 0; i < 4; ++i) {
      readers.emplace_back([&] {
        for (int64_t clip = next++; clip < windows.clips.count; clip = next++)
          windows.ExpectAsIfAlone(clip);
      });
    }
  }
}

}  // namespace
}  // namespace framefeed::test
