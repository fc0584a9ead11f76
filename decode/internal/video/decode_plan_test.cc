#include "framefeed/decode/internal/video/decode_plan.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::DecodePosition;
using internal::DecodeRun;
using internal::Lessons;
using internal::VideoIndex;

// Three open groups. Frames 4 and 8 lead the key frames 5 and 9.
VideoIndex OpenGroups() {
  const int32_t frame_of_packet[] = {0, 3, 1, 2, 5, 4, 7, 6, 9, 8, 11, 10};
  std::vector<VideoIndex::Packet> packets;
  std::vector<VideoIndex::Frame> frames(12);
  for (const int32_t frame : frame_of_packet) {
    frames[frame].packet = static_cast<int32_t>(packets.size());
    packets.push_back({.frame = frame, .leading = frame == 4 || frame == 8});
  }
  return {.packets = VideoIndex::Packets(packets),
          .frames = VideoIndex::Frames(frames),
          .entries = {{0, 0}, {4, 5}, {8, 9}}};
}

// As "seek 4-7" or "go on 3-5".
std::vector<std::string> Plan(std::vector<int64_t> frames, const Lessons& lessons = {},
                              std::optional<DecodePosition> position = {}) {
  std::vector<std::string> runs;
  for (const DecodeRun& run : PlanDecode(OpenGroups(), lessons, frames, position)) {
    runs.push_back(
        absl::StrCat(run.seek ? "seek " : "go on ", run.first_packet, "-", run.last_packet));
  }
  return runs;
}

TEST(DecodePlanTest, PassesOverEachGroupOnceAndStopsAtTheLastWantedPacket) {
  EXPECT_THAT(Plan({1, 3}), ElementsAre("seek 0-2"));
  EXPECT_THAT(Plan({1, 9, 11}), ElementsAre("seek 0-2", "seek 8-10"));
  EXPECT_THAT(Plan({2, 6}), ElementsAre("seek 0-7"));
}

TEST(DecodePlanTest, ALeadingFrameNeedsTheGroupBefore) {
  EXPECT_THAT(Plan({8}), ElementsAre("seek 4-9"));
}

TEST(DecodePlanTest, GoesOnOnlyWhereThatIsRightAndShorter) {
  const DecodePosition position = {.start_packet = 0, .next_packet = 3, .next_frame = 1};
  EXPECT_THAT(Plan({2}, {}, position), ElementsAre("go on 3-3"));
  EXPECT_THAT(Plan({0}, {}, position), ElementsAre("seek 0-0"));
  EXPECT_THAT(Plan({10}, {}, position), ElementsAre("seek 8-11"));
}

TEST(DecodePlanTest, SkipsOnlyUnwantedFramesBeforeTheLastWanted) {
  const DecodeRun run = {.frames = {2, 6}};
  EXPECT_TRUE(run.Skips({.frame = 1}));
  EXPECT_FALSE(run.Skips({.frame = 2}));
  EXPECT_FALSE(run.Skips({.frame = 7}));
}

TEST(DecodePlanTest, LessonsMoveEntriesAndLoseFrames) {
  EXPECT_THAT(Plan({10}, {.entry_good_from = {{8, 11}}}), ElementsAre("seek 4-11"));
  const auto lost = [](int32_t packet, bool is_reference) {
    std::vector<int64_t> frames;
    for (int64_t frame = 0; frame < 12; ++frame) {
      if (IsLost(OpenGroups(), {.damaged_packets = {{packet, is_reference}}}, frame))
        frames.push_back(frame);
    }
    return frames;
  };
  EXPECT_THAT(lost(1, true), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(lost(2, false), ElementsAre(1));
  EXPECT_THAT(lost(5, true), ElementsAre(4, 8));
}

}  // namespace
}  // namespace framefeed::test
