#include "framefeed/transforms/color/noise.h"

#include <array>
#include <cmath>
#include <numbers>

namespace framefeed::internal {

namespace {

constexpr int kStepBits = 12;
constexpr int kSteps = 1 << kStepBits;

// The middle of each step, found by bisection.
std::array<float, kSteps> NormalQuantiles() {
  std::array<float, kSteps> quantiles;
  for (int step = 0; step < kSteps; ++step) {
    double place = 0;
    for (int halvings = 0; halvings < 24; ++halvings) {
      const double share_below = std::erfc(-place / std::numbers::sqrt2) / 2;
      place += std::ldexp(share_below < (step + 0.5) / kSteps ? 2 : -2, -halvings);
    }
    quantiles[step] = static_cast<float>(place);
  }
  return quantiles;
}

// One draw of 64 bits serves several values.
template <int kBits, typename T, typename Convert>
void Fill(std::span<T> values, Random& random, const Convert& convert) {
  constexpr size_t kPerDraw = 64 / kBits;
  for (size_t first = 0; first < values.size(); first += kPerDraw) {
    uint64_t bits = random.Bits();
    for (size_t i = first; i < first + kPerDraw && i < values.size(); ++i, bits >>= kBits)
      values[i] = convert(bits % (1 << kBits));
  }
}

}  // namespace

void FillWithNoise(std::span<float> values, Random& random) {
  static const std::array<float, kSteps> kQuantiles = NormalQuantiles();
  Fill<kStepBits>(values, random, [](uint64_t step) { return kQuantiles[step]; });
}

void FillWithNoise(std::span<uint8_t> values, Random& random) {
  Fill<8>(values, random, [](uint64_t level) { return static_cast<uint8_t>(level); });
}

}  // namespace framefeed::internal
