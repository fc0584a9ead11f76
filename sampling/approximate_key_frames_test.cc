#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/samplers.h"

namespace framefeed::test {
namespace {

TEST(ApproximateKeyFramesTest, WithoutKeyFramesItTakesThePlacesThemselves) {
  EXPECT_THAT(Sampled("{name: ApproximateKeyFrames, num_frames: 3, mode: even}"),
              ElementsAre(50, 150, 250));
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<int64_t> frames =
        Sampled("{name: ApproximateKeyFrames, num_frames: 3}", 300, 0, seed);
    for (int segment = 0; segment < 3; ++segment) EXPECT_EQ(frames[segment] / 100, segment);
  }
}

}  // namespace
}  // namespace framefeed::test
