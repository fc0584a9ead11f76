#include <cmath>
#include <functional>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/kernels/color_twins.h"
#include "framefeed/kernels/target_limit.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// Levels are compared around the circle, since noise that is not clipped wraps around.
MATCHER(IsWithinALevel, "") {
  return static_cast<uint8_t>(std::get<0>(arg) - std::get<1>(arg) + 1) <= 2;
}

// `check` gets three planes of one row, of noise that at times has only three levels.
void OnEveryTarget(const std::function<void(std::vector<uint8_t>, Size, Random&)>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const kernels::TargetLimit limit(target);
    for (int seed = 0; seed < 100; ++seed) {
      SCOPED_TRACE(absl::StrCat(hwy::TargetName(target), ", seed ", seed));
      Random random(seed);
      std::vector<uint8_t> levels(size_t{3} * (seed + 1));
      for (uint8_t& level : levels)
        level = seed % 4 == 0 ? 255 * random.Integer(0, 2) / 2 : random.Integer(0, 255);
      check(levels, {1, seed + 1}, random);
    }
  }
}

std::vector<float> FloatsOf(const std::vector<uint8_t>& levels) {
  std::vector<float> floats;
  for (const uint8_t level : levels) floats.push_back(static_cast<float>(level) / 255);
  return floats;
}

TEST(ColorKernelsTest, HsvAgreesWithItsTwins) {
  OnEveryTarget([](std::vector<uint8_t> fast, Size size, Random&) {
    std::vector<uint8_t> slow = fast;
    kernels::RgbToHsv({fast.data(), size}, {0, 0, 1, size.width});
    kernels::RgbToHsvScalar({slow.data(), size});
    EXPECT_EQ(fast, slow);
    fast[0] = slow[0] = kernels::kHueSteps;
    kernels::HsvToRgb({fast.data(), size}, {0, 0, 1, size.width});
    kernels::HsvToRgbScalar({slow.data(), size});
    EXPECT_THAT(fast, Pointwise(IsWithinALevel(), slow));
  });
}

TEST(ColorKernelsTest, LumaAgreesWithItsTwins) {
  OnEveryTarget([](const std::vector<uint8_t>& rgb, Size size, Random&) {
    std::vector<uint8_t> fast(size.width);
    std::vector<uint8_t> slow(size.width);
    kernels::Luma(rgb, fast);
    kernels::LumaScalar(rgb, slow);
    EXPECT_EQ(fast, slow);
    std::vector<float> fast_floats(size.width);
    std::vector<float> slow_floats(size.width);
    kernels::Luma({0.3F, 0.6F, 0.1F}, FloatsOf(rgb), fast_floats);
    kernels::LumaScalar({0.3F, 0.6F, 0.1F}, FloatsOf(rgb), slow_floats);
    EXPECT_THAT(fast_floats, Pointwise(FloatNear(1e-6), slow_floats));
  });
}

TEST(ColorKernelsTest, NoiseAgreesWithItsTwins) {
  OnEveryTarget([](std::vector<uint8_t> fast, Size, Random& random) {
    const kernels::NormalNoise noise = {.mean = static_cast<float>(random.Real(-0.3, 0.3)),
                                        .sigma = static_cast<float>(random.Real()),
                                        .clip = random.Real() < 0.5,
                                        .key = random.Bits()};
    std::vector<float> fast_floats = FloatsOf(fast);
    std::vector<float> slow_floats = fast_floats;
    kernels::AddNoise(noise, fast_floats);
    kernels::AddNoiseScalar(noise, slow_floats);
    EXPECT_THAT(fast_floats, Pointwise(FloatNear(1e-5), slow_floats));
    std::vector<uint8_t> slow = fast;
    kernels::AddNoise(noise, fast);
    kernels::AddNoiseScalar(noise, slow);
    EXPECT_THAT(fast, Pointwise(IsWithinALevel(), slow));
  });
}

}  // namespace
}  // namespace framefeed::test
