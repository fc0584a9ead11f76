#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

TEST(UniformTest, SpreadsOverTheWindow) {
  EXPECT_THAT(Sampled("{name: Uniform, num_frames: 8, start_sec: 2, end_sec: 4}"),
              ElementsAre(60, 68, 76, 85, 93, 102, 110, 119));
  EXPECT_THAT(Sampled("{name: Uniform, num_frames: 8}"),
              ElementsAre(0, 42, 85, 128, 170, 213, 256, 299));
  EXPECT_THAT(Sampled("{name: Uniform, num_frames: 2, mode: even, num_clips: 3}", 300, 1),
              ElementsAre(100, 199));
}

TEST(UniformTest, RoundsAsTorchLinspaceDoes) {
  EXPECT_EQ(Sampled("{name: Uniform, num_frames: 15}", 3)[7], 0);
}

TEST(UniformTest, TimesThatRoundingMovedStillHitTheirFrame) {
  EXPECT_THAT(Sampled("{name: Uniform, num_frames: 2, start_sec: 4.1, end_sec: 8.3}"),
              ElementsAre(123, 248));
}

TEST(UniformTest, AnEmptyWindowIsAnError) {
  EXPECT_TRUE(Fails(TrySample("{name: Uniform, num_frames: 8, start_sec: 11}"), kOutOfRange,
                    "a video of 10 s"));
}

}  // namespace
}  // namespace framefeed::test
