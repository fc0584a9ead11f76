#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

TEST(IntervalTest, EvenClips) {
  EXPECT_THAT(Sampled("{name: Interval, num_frames: 8, clip_duration: 2, mode: even}"),
              ElementsAre(120, 128, 136, 145, 153, 162, 170, 179));
  EXPECT_THAT(Sampled("{name: Interval, num_frames: 8, clip_duration: 2, mode: even, num_clips: 3}",
                      300, 2),
              ElementsAre(240, 248, 256, 265, 273, 282, 290, 299));
  EXPECT_THAT(Sampled("{name: Interval, num_frames: 1, clip_duration: 2, mode: even}"),
              ElementsAre(149));
}

TEST(IntervalTest, RandomClipsKeepTheirLength) {
  int64_t latest = 0;
  for (int seed = 0; seed < 50; ++seed) {
    const std::vector<int64_t> frames =
        Sampled("{name: Interval, num_frames: 8, clip_duration: 2}", 300, 0, seed);
    EXPECT_EQ(frames.back() - frames[0], 59);
    latest = std::max(latest, frames[0]);
  }
  EXPECT_GT(latest, 200);
}

TEST(IntervalTest, AShortVideoRepeatsItsLastFrame) {
  EXPECT_THAT(Sampled("{name: Interval, num_frames: 4, clip_duration: 2}", 25),
              ElementsAre(0, 19, 24, 24));
}

}  // namespace
}  // namespace framefeed::test
