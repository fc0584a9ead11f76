#include <set>

#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

TEST(StridedTest, RandomStartsCoverExactlyThoseThatFit) {
  std::set<int64_t> starts;
  for (int seed = 0; seed < 60; ++seed) {
    const std::vector<int64_t> frames =
        Sampled("{name: Strided, num_frames: 3, stride: 4}", 12, 0, seed);
    EXPECT_THAT(frames, ElementsAre(frames[0], frames[0] + 4, frames[0] + 8));
    starts.insert(frames[0]);
  }
  EXPECT_THAT(starts, ElementsAre(0, 1, 2, 3));
}

TEST(StridedTest, EvenClipsRunFromEndToEnd) {
  constexpr char kThree[] = "{name: Strided, num_frames: 2, stride: 9, mode: even, num_clips: 3}";
  EXPECT_THAT(Sampled(kThree, 100, 0), ElementsAre(0, 9));
  EXPECT_THAT(Sampled(kThree, 100, 1), ElementsAre(45, 54));
  EXPECT_THAT(Sampled(kThree, 100, 2), ElementsAre(90, 99));
  EXPECT_THAT(Sampled("{name: Strided, num_frames: 2, stride: 9, mode: even}", 100),
              ElementsAre(45, 54));
}

TEST(StridedTest, FpsCountsTheStrideAtThatRate) {
  EXPECT_THAT(Sampled("{name: Strided, num_frames: 4, stride: 2, fps: 25}", 8),
              ElementsAre(0, 2, 5, 7));
}

TEST(StridedTest, ShortVideos) {
  EXPECT_THAT(Sampled("{name: Strided, num_frames: 4, stride: 2}", 4), ElementsAre(0, 2, 3, 3));
  EXPECT_THAT(Sampled("{name: Strided, num_frames: 4, stride: 2, short_video: loop}", 5),
              ElementsAre(0, 2, 4, 1));
  EXPECT_TRUE(Fails(TrySample("{name: Strided, num_frames: 4, stride: 2, short_video: error}", 6),
                    kOutOfRange, "spans 7"));
}

}  // namespace
}  // namespace framefeed::test
