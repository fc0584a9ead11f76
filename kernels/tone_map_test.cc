#include "framefeed/kernels/tone_map.h"

#include <cmath>

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"
#include "hwy/targets.h"

namespace framefeed::test {
namespace {

using kernels::HdrTransfer;

// BT.2100's encodings of display light in nits. The kernel has their inverses.
std::array<double, 3> Encode(HdrTransfer transfer, std::array<double, 3> nits) {
  const double luminance = (0.2627 * nits[0] + 0.6780 * nits[1] + 0.0593 * nits[2]) / 1000;
  for (double& value : nits) {
    const double y = std::pow(value / 10000, 2610.0 / 16384);
    const double scene = value / 1000 * std::pow(luminance, -0.2 / 1.2);
    value = transfer == HdrTransfer::kPq
                ? std::pow((3424 + 2413 * 32 * y) / (4096 + 2392 * 32 * y), 2523.0 / 32)
            : scene <= 1.0 / 12 ? std::sqrt(3 * scene)
                                : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
  }
  return nits;
}

TEST(ToneMapTest, EverySimdTargetFollowsTheStatedCurve) {
  constexpr double kBt709ToBt2020[3][3] = {
      {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (int seed = 0; seed < 400; ++seed) {
      Random random(seed);
      const auto transfer = static_cast<HdrTransfer>(seed % 2);
      const double largest = random.Real(5, 800);
      const double bt709[] = {largest * random.Real(0.1, 1), largest,
                              largest * random.Real(0.1, 1)};
      std::array<double, 3> nits = {};
      for (int i = 0; i < 9; ++i) nits[i / 3] += kBt709ToBt2020[i / 3][i % 3] * bt709[i % 3];
      std::vector<float> planes;
      for (const double signal : Encode(transfer, nits))
        planes.insert(planes.end(), 8, static_cast<float>(255 * signal));
      kernels::ToneMap(transfer, true, planes.data(), 8);
      const double excess = largest / 203 - 0.5;
      const double shown =
          excess < 0 ? largest / 203 : 0.5 + 1 / (1 / excess + 2 - 1 / (1000 / 203.0 - 0.5));
      for (int i = 0; i < 24; ++i) {
        ASSERT_NEAR(planes[i], 255 * std::pow(shown * bt709[i / 8] / largest, 1 / 2.4), 0.5)
            << hwy::TargetName(target) << " " << seed;
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace framefeed::test
