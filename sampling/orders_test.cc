#include <algorithm>

#include "framefeed/sampling/frames/clip_windows.h"
#include "framefeed/sampling/frames/frame_grid.h"
#include "framefeed/sampling/group_sampler.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(GroupSamplerTest, NoBatchMixesGroupsAndSmallGroupsRepeat) {
  const std::vector<uint8_t> groups = {1, 1, 0, 1, 1, 1, 1, 1};
  const DistributedGroupSampler sampler(groups, 3, 2);
  std::vector<int> counts(groups.size());
  for (const int rank : {0, 1}) {
    const std::vector<int64_t> order = sampler.Order(Random(5), rank);
    ASSERT_EQ(order.size(), 9);
    for (size_t i = 0; i < order.size(); ++i) {
      EXPECT_EQ(groups[order[i]], groups[order[i / 3 * 3]]);
      ++counts[order[i]];
    }
  }
  std::ranges::sort(counts);
  EXPECT_THAT(counts, ElementsAre(1, 1, 2, 2, 2, 2, 2, 6));
}

absl::StatusOr<ClipWindows> Windows(int64_t frames, const char* duration, const char* overlap,
                                    Rational fps = {30, 1}) {
  return ClipWindows::Create(frames, fps, Must(ParseRational(duration)),
                             Must(ParseRational(overlap)));
}

TEST(ClipWindowsTest, CountsExactly) {
  const ClipWindows windows = Must(Windows(300, "2", "0.5"));
  EXPECT_EQ(windows.size(), 6);
  EXPECT_EQ(windows.Start(5), 7.5);
  EXPECT_EQ(windows.End(5), 9.5);
  EXPECT_EQ(Must(Windows(30, "0.1", "0")).size(), 10);
  EXPECT_EQ(Must(Windows(9, "1e-1", "0")).size(), 3);
  EXPECT_EQ(Must(Windows(120, "1001/500", "0", {30000, 1001})).size(), 2);
  EXPECT_EQ(Must(Windows(59, "2", "0")).size(), 0);
}

TEST(ClipWindowsTest, ANegativeOverlapLeavesAGapBeforeEachWindow) {
  const ClipWindows windows = Must(Windows(300, "2", "-1"));
  EXPECT_EQ(windows.size(), 3);
  EXPECT_EQ(windows.Start(0), 1);
  EXPECT_EQ(windows.Start(2), 7);
}

TEST(ClipWindowsTest, RefusesWhatNeverEnds) {
  EXPECT_TRUE(Fails(Windows(300, "0", "-1"), kInvalid, "positive"));
  EXPECT_TRUE(Fails(Windows(300, "2", "2"), kInvalid, "less than"));
  for (const char* text : {"", "two", "1/0", "1e", "1e99", "nan"})
    EXPECT_FALSE(ParseRational(text).ok()) << text;
}

TEST(FrameGridTest, ReachesTheLastFrame) {
  EXPECT_EQ((FrameGrid{2, 1, 5}.BatchCount(20)), 3);
  EXPECT_EQ((FrameGrid{4, 0, 0}.BatchCount(20)), 5);
  EXPECT_EQ((FrameGrid{4, 0, 0}.BatchCount(4)), 1);
  EXPECT_EQ((FrameGrid{4, 0, 0}.BatchCount(3)), 0);
  EXPECT_THAT((FrameGrid{2, 1, 5}.FramesOf(2)), ElementsAre(16, 18));
}

TEST(FrameGridTest, EachShuffleKeepsWhatItPromises) {
  const std::vector<int64_t> counts = {12, 0, 9};
  const std::vector<GridBatch> plain = OrderBatches(counts, GridShuffle::kNone, Random(1));
  ASSERT_EQ(plain.size(), 21);
  EXPECT_TRUE(std::ranges::is_sorted(plain));
  for (const GridShuffle shuffle :
       {GridShuffle::kInterleave, GridShuffle::kAll, GridShuffle::kWithinVideo}) {
    std::vector<GridBatch> order = OrderBatches(counts, shuffle, Random(1));
    EXPECT_TRUE(std::ranges::is_permutation(order, plain));
    EXPECT_EQ(std::ranges::is_sorted(order, {}, &GridBatch::video),
              shuffle == GridShuffle::kWithinVideo);
    std::erase_if(order, [](const GridBatch& batch) { return batch.video != 0; });
    EXPECT_EQ(std::ranges::is_sorted(order), shuffle == GridShuffle::kInterleave);
  }
}

}  // namespace
}  // namespace framefeed::test
