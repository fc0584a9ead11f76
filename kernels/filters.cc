#include "framefeed/kernels/filters.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "framefeed/core/precondition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/filters.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::ScalableTag<int16_t>;
using Vector = hn::Vec<Words>;
constexpr Words kWords;
constexpr hn::Rebind<uint8_t, Words> kLevels;
constexpr int kLanes = hn::MaxLanes(kWords);
// Between the passes a level has this many bits after the point, so that a sum of two still fits.
constexpr int kFraction = 6;

HWY_INLINE Vector LoadLevels(const uint8_t* from, int count) {
  return hn::PromoteTo(kWords, LoadUpTo(kLevels, from, count));
}

// One weight in every lane.
using Spread = std::array<int16_t, kLanes>;

// Each result is for a pair of taps, with 15 bits after the point. The centre counts as a pair too.
std::vector<Spread> SpreadOut(const std::vector<double>& weights) {
  FF_REQUIRE(!weights.empty() && std::ssize(weights) <= kLargestBlurRadius + 1);
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  std::vector<Spread> spread(weights.size());
  // The centre takes what rounding leaves, so that a flat area keeps its level.
  int centre = 1 << 14;
  for (size_t k = 1; k < weights.size(); ++k) {
    spread[k].fill(static_cast<int16_t>(std::lround(weights[k] / total * (1 << 15))));
    centre -= spread[k][0];
  }
  spread[0].fill(static_cast<int16_t>(centre));
  return spread;
}

// The vertical pass for `count` pixels from `x` on.
HWY_INLINE Vector BlurDown(std::span<const Spread> weights, const uint8_t* const* above,
                           const uint8_t* const* below, int x, int count) {
  Vector sum = hn::Zero(kWords);
  for (size_t k = 0; k < weights.size(); ++k) {
    const Vector pair = hn::Add(LoadLevels(above[k] + x, count), LoadLevels(below[k] + x, count));
    sum = hn::Add(sum, hn::MulFixedPoint15(hn::ShiftLeft<kFraction>(pair),
                                           hn::LoadU(kWords, weights[k].data())));
  }
  return sum;
}

}  // namespace

void BlurRows(const BlurWeights& weights, const LevelPlanes from, const LevelPlanes to,
              const Rect wanted) {
  const std::vector<Spread> down = SpreadOut(weights.down);
  const std::vector<Spread> all_across = SpreadOut(weights.across);
  const Spread* const across = all_across.data();
  const int pairs = static_cast<int>(all_across.size());
  const auto [height, width] = from.size;
  std::vector<int16_t> padded(width + 2 * pairs + kLanes);
  int16_t* const line = &padded[pairs];
  const uint8_t* above[kLargestBlurRadius + 1];
  const uint8_t* below[kLargestBlurRadius + 1];
  for (int c = 0; c < from.channels; ++c) {
    for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
      for (int k = 0; k < std::ssize(down); ++k) {
        above[k] = from.Row(c, static_cast<int>(Mirrored(y - k, height)));
        below[k] = from.Row(c, static_cast<int>(Mirrored(y + k, height)));
      }
      int done = 0;
      for (; done + kLanes <= width; done += kLanes)
        hn::StoreU(BlurDown(down, above, below, done, kLanes), kWords, line + done);
      if (done < width)
        hn::StoreU(BlurDown(down, above, below, done, width - done), kWords, line + done);
      for (int k = 1; k < pairs; ++k) {
        line[-k] = line[Mirrored(-k, width)];
        line[width - 1 + k] = line[Mirrored(width - 1 + k, width)];
      }
      uint8_t* const out = to.Row(c, y);
      for (int x = 0; x < width; x += kLanes) {
        Vector sum = hn::Set(kWords, 1 << (kFraction - 1));
        for (int k = 0; k < pairs; ++k) {
          const Vector pair =
              hn::SaturatedAdd(hn::LoadU(kWords, line + x - k), hn::LoadU(kWords, line + x + k));
          sum = hn::Add(sum, hn::MulFixedPoint15(pair, hn::LoadU(kWords, across[k].data())));
        }
        StoreUpTo(hn::DemoteTo(kLevels, hn::ShiftRight<kFraction>(sum)), kLevels, out + x,
                  width - x);
      }
    }
  }
}

// The smoothed level is the sum of the 3x3 pixels and four more times the centre, over 13.
void SharpenRows(double factor, const LevelPlanes from, const LevelPlanes to, const Rect wanted) {
  const auto [height, width] = from.size;
  // MulHigh divides by 2^16.
  const Vector one_13th = hn::Set(kWords, (1 << 16) / 13 + 1);
  const Vector factor_times_512 = hn::Set(kWords, static_cast<int16_t>(std::lround(factor * 512)));
  std::vector<int16_t> columns(width + kLanes + 2);
  for (int c = 0; c < from.channels; ++c) {
    for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
      const uint8_t* const row = from.Row(c, y);
      uint8_t* const out = to.Row(c, y);
      std::copy_n(row, width, out);
      if (y == 0 || y == height - 1) continue;
      for (int x = 0; x < width; x += kLanes) {
        const Vector outer =
            hn::Add(LoadLevels(row + x - width, width - x), LoadLevels(row + x + width, width - x));
        hn::StoreU(hn::Add(outer, LoadLevels(row + x, width - x)), kWords, &columns[x]);
      }
      for (int x = 1; x < width - 1; x += kLanes) {
        const Vector centre = LoadLevels(row + x, width - x);
        Vector sum = hn::Add(hn::ShiftLeft<2>(centre), hn::Set(kWords, 13 / 2));
        for (int k = -1; k <= 1; ++k) sum = hn::Add(sum, hn::LoadU(kWords, &columns[x + k]));
        const Vector smooth = hn::MulHigh(sum, one_13th);
        const Vector detail_times_128 = hn::ShiftLeft<7>(hn::Sub(centre, smooth));
        const Vector sharp = hn::Add(smooth, hn::MulHigh(detail_times_128, factor_times_512));
        StoreUpTo(hn::DemoteTo(kLevels, sharp), kLevels, out + x, width - 1 - x);
      }
    }
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(BlurRows);
HWY_EXPORT(SharpenRows);

void Blur(const BlurWeights& weights, const LevelPlanes& from, const LevelPlanes& to,
          const Rect& wanted) {
  HWY_DYNAMIC_DISPATCH(BlurRows)(weights, from, to, wanted);
}

void Sharpen(double factor, const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted) {
  FF_REQUIRE(factor >= 0 && factor <= kMostSharpness);
  HWY_DYNAMIC_DISPATCH(SharpenRows)(factor, from, to, wanted);
}

}  // namespace framefeed::kernels
#endif
