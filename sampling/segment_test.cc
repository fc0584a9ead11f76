#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

TEST(SegmentTest, EvenClips) {
  EXPECT_THAT(Sampled("{name: Segment, num_frames: 8, mode: even}"),
              ElementsAre(19, 56, 94, 131, 169, 206, 244, 281));
  constexpr char kThree[] = "{name: Segment, num_frames: 4, mode: even, num_clips: 3}";
  EXPECT_THAT(Sampled(kThree, 300, 0), ElementsAre(25, 100, 175, 250));
  EXPECT_THAT(Sampled(kThree, 300, 2), ElementsAre(75, 150, 225, 299));
  EXPECT_THAT(Sampled("{name: Segment, num_frames: 10, mode: even}", 10),
              ElementsAre(0, 2, 2, 4, 4, 6, 6, 8, 8, 9));
}

TEST(SegmentTest, RandomFramesStayInTheirSegments) {
  constexpr char kRandom[] = "{name: Segment, num_frames: 3}";
  for (int seed = 0; seed < 50; ++seed) {
    const std::vector<int64_t> frames = Sampled(kRandom, 300, 0, seed);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(frames[i], 100 * i + 50, 50);
  }
  EXPECT_NE(Sampled(kRandom, 300, 0, 1), Sampled(kRandom, 300, 0, 2));
}

}  // namespace
}  // namespace framefeed::test
