#include <set>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/video_windows/window_grid.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

using internal::WindowGrid;
using Windows = std::vector<std::vector<int64_t>>;

Windows WindowsOf(const WindowGrid& grid, int64_t frames) {
  Windows windows(grid.CountIn(frames));
  for (int64_t i = 0; i < std::ssize(windows); ++i) windows[i] = grid.FramesOf(i, frames);
  return windows;
}

TEST(WindowGridTest, TheTailOverlapsIsPaddedOrIsDropped) {
  using enum WindowGrid::Tail;
  EXPECT_EQ(WindowsOf({3, 1, 3, kOverlap}, 7), (Windows{{0, 1, 2}, {3, 4, 5}, {4, 5, 6}}));
  EXPECT_EQ(WindowsOf({3, 1, 3, kPad}, 7), (Windows{{0, 1, 2}, {3, 4, 5}, {6, 6, 6}}));
  EXPECT_EQ(WindowsOf({3, 1, 3, kDrop}, 7), (Windows{{0, 1, 2}, {3, 4, 5}}));
  EXPECT_EQ(WindowsOf({3, 2, 6, kOverlap}, 10), (Windows{{0, 2, 4}, {5, 7, 9}}));
  EXPECT_EQ(WindowsOf({3, 2, 6, kPad}, 10), (Windows{{0, 2, 4}, {6, 8, 8}}));
  EXPECT_EQ(WindowsOf({2, 1, 5, kOverlap}, 10), (Windows{{0, 1}, {5, 6}}));
  EXPECT_EQ(WindowsOf({4, 1, 1, kOverlap}, 2), (Windows{{0, 1, 1, 1}}));
  EXPECT_EQ(WindowsOf({4, 1, 1, kDrop}, 2), Windows());
}

TEST(WindowGridTest, NoFrameIsLeftOutAndNoWindowComesTwice) {
  for (int64_t frames = 1; frames < 40; ++frames) {
    for (int64_t step = 1; step <= 5; ++step) {
      for (const auto tail : {WindowGrid::Tail::kOverlap, WindowGrid::Tail::kPad}) {
        const Windows windows = WindowsOf({5, 1, step, tail}, frames);
        std::set<int64_t> shown;
        for (const auto& window : windows) shown.insert(window.begin(), window.end());
        ASSERT_EQ(shown.size(), frames);
        ASSERT_EQ(*shown.rbegin(), frames - 1);
        ASSERT_EQ(std::set(windows.begin(), windows.end()).size(), windows.size());
      }
    }
  }
}

Registry<Dataset>::Result Make(const std::string& list, std::string_view options) {
  return Registry<Dataset>::Parse(
      absl::StrCat("{name: VideoWindows, list: ", list, ", ", options, "}"));
}

std::vector<int64_t> FramesOf(const Sample& sample) {
  return ValuesOf<int64_t>(*TensorIn(sample.fields.at("frame_indices")));
}

TEST(VideoWindowsTest, WindowsWalkEachRowsStretchAndKeepItsLabel) {
  MakeClip("rows/a.mp4", 60);
  const std::string list = WriteScratch("rows/list.csv",
                                        "path,start,end,label,weight\na.mp4,0.5,0.8,cat,2\n"
                                        "missing.mp4,0,1,cat,3\na.mp4,1.9,9,dog,4\n");
  const auto dataset = Must(Make(list, "num_frames: 4"));
  const Table& table = dataset->table();
  EXPECT_THAT(Must(table.Labels()), ElementsAre(0, 0, 0, 0, 1));
  EXPECT_THAT(Must(table.NumbersIn("weight")), ElementsAre(2, 2, 2, 3, 4));
  const Sample tail = Must(dataset->Load({.index = 2}));
  EXPECT_THAT(FramesOf(tail), ElementsAre(20, 21, 22, 23));
  EXPECT_EQ(std::get<int64_t>(tail.meta.at("window_index")), 2);
  EXPECT_EQ(std::get<int64_t>(tail.meta.at("window_count")), 3);
  EXPECT_TRUE(Fails(dataset->Load({.index = 3}), kNotFound, "missing.mp4"));
  const Sample last = Must(dataset->Load({.index = 4}));
  EXPECT_THAT(FramesOf(last), ElementsAre(57, 58, 59, 59));
  EXPECT_EQ(std::get<int64_t>(last.meta.at("video_index")), 2);
  EXPECT_EQ(std::get<int64_t>(last.fields.at("label")), 1);
}

TEST(VideoWindowsTest, AVideoThatChangesOrIsTooShortIsAnError) {
  MakeClip("changes/a.mp4", 20);
  const std::string list = WriteScratch("changes/list.txt", "a.mp4\n");
  EXPECT_TRUE(Fails(Make(list, "num_frames: 21, tail: drop"), kInvalid, "shorter than a window"));
  const auto dataset = Must(Make(list, "num_frames: 4"));
  MakeClip("changes/a.mp4", 30);
  EXPECT_TRUE(Fails(dataset->Load({.index = 0}), kDataLoss, "a.mp4: it has changed"));
}

TEST(VideoWindowsTest, ReadingInOrderDecodesEachFrameOnceAlsoWithoutALoader) {
  const std::string path = MakeClip("order/a.mp4", 90, "-c:v libx264 -g 40 -sc_threshold 0");
  const auto dataset =
      Must(Make(WriteScratch("order/list.txt", "a.mp4\n"), "num_frames: 8, step: 3"));
  std::vector<Tensor> windows;
  internal::WorkMeter meter;
  {
    const internal::WorkScope scope(internal::Work::kDecoding, &meter);
    for (int64_t index = 0; index < dataset->table().size(); ++index) {
      const Sample sample = Must(dataset->Load({.index = index}));
      windows.push_back(Must(std::get<Picture>(sample.fields.at("video")).Render()));
    }
  }
  EXPECT_EQ(meter.Total(internal::Work::kFramesDecoded), 90);
  const auto reader = Must(VideoReader::Open(path));
  for (int64_t index = 0; index < std::ssize(windows); ++index) {
    for (int64_t k = 0; k < 8; ++k) {
      const int64_t frame = std::min<int64_t>(3 * index, 82) + k;
      ASSERT_TRUE(BytesOf(windows[index].Row(k)) == BytesOf(Must(reader->Get(frame)))) << frame;
    }
  }
}

}  // namespace
}  // namespace framefeed::test
