#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

using ::testing::SizeIs;

TEST(ByRateTest, TakesTheNearestFramesFromTheFirstToTheLast) {
  EXPECT_THAT(Sampled("{name: ByRate, fps: 0.6}"), ElementsAre(0, 60, 120, 179, 239, 299));
}

TEST(ByRateTest, CountsByTheRateWithinItsBounds) {
  EXPECT_THAT(Sampled("ByRate"), SizeIs(20));
  EXPECT_THAT(Sampled("{name: ByRate, multiple: 8}"), SizeIs(16));
  EXPECT_THAT(Sampled("{name: ByRate, max_frames: 9}"), SizeIs(8));
  EXPECT_THAT(Sampled("{name: ByRate, min_frames: 21}"), SizeIs(22));
}

TEST(ByRateTest, RepeatsFramesOnlyToFillOneMultiple) {
  EXPECT_THAT(Sampled("ByRate", 3), ElementsAre(0, 2));
  EXPECT_THAT(Sampled("ByRate", 1), ElementsAre(0, 0));
}

TEST(ByRateTest, TheBoundsMustHoldAMultiple) {
  EXPECT_TRUE(Fails(TrySample("{name: ByRate, min_frames: 5, max_frames: 7, multiple: 4}"),
                    kInvalid, "no multiple of 4"));
}

}  // namespace
}  // namespace framefeed::test
