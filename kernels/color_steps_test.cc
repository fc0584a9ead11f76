#include <cmath>

#include "framefeed/core/random.h"
#include "framefeed/kernels/scalar_twin.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using Kind = kernels::ColorStep::Kind;

TEST(ColorStepsTest, EverySimdTargetAgreesWithTheScalarTwin) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int seed = 0; seed < 300; ++seed) {
      Random random(seed);
      const auto kind = static_cast<Kind>(seed % 6);
      const double amount = kind == Kind::kHue          ? random.Real(-0.5, 0.5)
                            : kind == Kind::kOneChannel ? std::floor(random.Real(0, 3))
                                                        : random.Real(0, 2);
      const kernels::ColorStep step = {kind, static_cast<float>(amount)};
      std::vector<uint8_t> levels(3 * random.Integer(1, 70));
      for (uint8_t& level : levels)
        level = seed % 5 == 0 ? 255 * (random.Bits() % 2) : random.Bits();
      std::vector<float> floats;
      for (const uint8_t level : levels) floats.push_back(static_cast<float>(level) / 255);
      std::vector<float> slow = floats;
      kernels::ApplyColorStep(step, levels);
      kernels::ApplyColorStep(step, floats);
      kernels::ApplyColorStepScalar(step, slow);
      for (size_t i = 0; i < slow.size(); ++i) {
        ASSERT_NEAR(floats[i], slow[i], 1e-5) << hwy::TargetName(target) << ", seed " << seed;
        // Levels are truncated twice: the grey, and then the mixture.
        ASSERT_NEAR(levels[i], 255 * slow[i], 2) << hwy::TargetName(target) << ", seed " << seed;
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A compiler that fused a multiplication with an addition would change released batches.
TEST(ColorStepsTest, EveryProductIsRoundedBeforeItIsAdded) {
  constexpr int kArea = 64;
  Random random(0);
  std::vector<float> rgb(3 * kArea);
  for (float& value : rgb) value = static_cast<float>(random.Real());
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::vector<float> grey = rgb;
    kernels::ApplyColorStep({Kind::kGrey, 0}, grey);
    for (int i = 0; i < kArea; ++i) {
      const float red = 0.299F * rgb[i];
      const float green = 0.587F * rgb[kArea + i];
      const float blue = 0.114F * rgb[2 * kArea + i];
      EXPECT_EQ(grey[i], red + green + blue) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace framefeed::test
