#include "framefeed/kernels/zoom.h"

#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/zoom.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kBytes;
constexpr hn::ScalableTag<int16_t> kWords;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr int kByteLanes = hn::MaxLanes(kBytes);
constexpr int kWordLanes = hn::MaxLanes(kWords);
constexpr int kIntLanes = hn::MaxLanes(kInts);
// The bits after the point of a weight, and of a level that has been blended vertically.
constexpr int kWeightBits = 14;
constexpr int kLevelBits = 7;

// One axis of the map.
struct Axis {
  struct Taps {
    int first;
    int next_weight;  // It is 0 at the last pixel, which has no next one.
  };

  double PlaceOf(int output) const { return step * (output + 0.5) + start; }
  bool IsInside(int output) const { return PlaceOf(output) >= 0 && PlaceOf(output) < length; }
  Taps TapsOf(int output) const {
    const double from_centre = std::clamp<double>(PlaceOf(output) - 0.5, 0, length - 1);
    const int first = static_cast<int>(from_centre);
    return {first, static_cast<int>((from_centre - first) * (1 << kWeightBits))};
  }

  double step;
  double start;
  int length;  // Of the source.
};

// The taps of a run of output columns. Four neighbours form a block, whose taps lie among eight
// inputs, so that one load and one shuffle get them. Blocks are stored in the order that narrowing
// four vectors to one puts right.
struct Columns {
  Columns(const Axis& axis, int begin, int end)
      : outputs(end - begin),
        first_input(axis.TapsOf(begin).first),
        inputs(std::min(axis.TapsOf(end - 1).first + 2, axis.length) - first_input) {
    const auto taps_of = [&](int x) { return axis.TapsOf(std::min(x, end - 1)); };
    for (int group = begin; group < end; group += kByteLanes) {
      for (int vector = 0; vector < 4; ++vector) {
        for (int block = group + 4 * vector; block < group + kByteLanes; block += 16) {
          const int start = taps_of(block).first;
          starts.push_back(start - first_input);
          for (int x = block; x < block + 4; ++x) {
            const auto [first, weight] = taps_of(x);
            pickers.push_back(0x03020100 + (first - start) * 0x02020202);
            weights.push_back(((1 << kWeightBits) - weight) | weight << 16);
          }
        }
      }
    }
  }

  int outputs;
  int first_input;
  int inputs;
  std::vector<int32_t> starts;   // For each block, the first of its inputs.
  std::vector<int32_t> pickers;  // For each output, the bytes of its two inputs within the block's.
  std::vector<int32_t> weights;  // For each output, those of both inputs.
};

// A frame is larger than the nearest caches, and the CPU does not foresee the jump to another row.
HWY_INLINE void PrefetchRow(const uint8_t* row, int count) {
  constexpr int kCacheLine = 64;
  for (int x = 0; x < count; x += kCacheLine) __builtin_prefetch(row + x);
}

// Blends at least `count` levels of two rows, which have `available` ones.
void BlendRows(const uint8_t* upper, const uint8_t* lower, int lower_weight, int count,
               int available, int16_t* HWY_RESTRICT out) {
  const hn::Rebind<uint8_t, decltype(kWords)> levels;
  const auto weight = hn::Set(kWords, static_cast<int16_t>(lower_weight << (15 - kWeightBits)));
  for (int x = 0; x < count; x += kWordLanes) {
    const auto a = hn::ShiftLeft<kLevelBits>(
        hn::PromoteTo(kWords, LoadUpTo(levels, upper + x, available - x)));
    const auto b = hn::ShiftLeft<kLevelBits>(
        hn::PromoteTo(kWords, LoadUpTo(levels, lower + x, available - x)));
    hn::StoreU(hn::Add(a, hn::MulFixedPoint15(hn::Sub(b, a), weight)), kWords, out + x);
  }
}

template <class D>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const int16_t* row, const int32_t* starts) {
  if constexpr (hn::MaxLanes(D()) == 8) {
    return hn::LoadU(d, row + starts[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBlocks(half, row, starts + hn::MaxLanes(half) / 8),
                       LoadBlocks(half, row, starts));
  }
}

void BlendColumns(const Columns& columns, const int16_t* row, uint8_t* HWY_RESTRICT out) {
  constexpr int kBits = kWeightBits + kLevelBits;
  const int32_t* const starts = columns.starts.data();
  const int32_t* const pickers = columns.pickers.data();
  const int32_t* const weights = columns.weights.data();
  const auto levels_at = [&](int64_t slot) HWY_ATTR {
    const auto pairs = hn::TableLookupBytes(LoadBlocks(kWords, row, starts + (slot >> 2)),
                                            hn::BitCast(kWords, hn::LoadU(kInts, pickers + slot)));
    const auto sums = hn::WidenMulPairwiseAdd(
        kInts, pairs, hn::BitCast(kWords, hn::LoadU(kInts, weights + slot)));
    return hn::ShiftRight<kBits>(hn::Add(sums, hn::Set(kInts, 1 << (kBits - 1))));
  };
  const int count = columns.outputs;
  for (int64_t x = 0; x < count; x += kByteLanes) {
    const auto first = hn::ReorderDemote2To(kWords, levels_at(x), levels_at(x + kIntLanes));
    const auto second = hn::ReorderDemote2To(kWords, levels_at(x + kWordLanes),
                                             levels_at(x + kWordLanes + kIntLanes));
    StoreUpTo(hn::ReorderDemote2To(kBytes, first, second), kBytes, out + x, count - x);
  }
}

}  // namespace

void ZoomFrame(const Matrix2x3& to_source, const std::array<uint8_t, 3>& fill,
               const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted) {
  const Axis across = {to_source.xx, to_source.x0, from.size.width};
  const Axis down = {to_source.yy, to_source.y0, from.size.height};
  // Only the columns from `begin` to `end` come from within the frame.
  const int right = wanted.left + wanted.width;
  int begin = wanted.left;
  while (begin < right && !across.IsInside(begin)) ++begin;
  int end = right;
  while (end > begin && !across.IsInside(end - 1)) --end;
  const Columns columns(across, begin, end);
  // Whole vectors are stored and whole blocks are loaded, also at the row's end.
  std::vector<int16_t> blended(begin < end ? columns.inputs + kWordLanes : 0);

  for (int c = 0; c < to.channels; ++c) {
    for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
      uint8_t* const out = to.Row(c, y);
      if (begin == end || !down.IsInside(y)) {
        std::fill(out + wanted.left, out + right, fill[c]);
        continue;
      }
      const auto [upper, weight] = down.TapsOf(y);
      const auto input = [&](int row) {
        return from.Row(c, std::min(row, down.length - 1)) + columns.first_input;
      };
      PrefetchRow(to.Row(c, std::min(y + 1, to.size.height - 1)) + begin, columns.outputs);
      BlendRows(input(upper), input(upper + 1), weight, columns.inputs,
                across.length - columns.first_input, blended.data());
      const int next = down.TapsOf(y + 1).first;
      for (int row = std::max(next, upper + 2); row <= next + 1; ++row)
        PrefetchRow(input(row), columns.inputs);
      std::fill(out + wanted.left, out + begin, fill[c]);
      BlendColumns(columns, blended.data(), out + begin);
      std::fill(out + end, out + right, fill[c]);
    }
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(ZoomFrame);

bool CanZoom(const Matrix2x3& to_source) {
  // A block's taps fit its eight inputs up to a step of 2, which rounding must not pass.
  constexpr double kLargestStep = 1.999;
  return to_source.xy == 0 && to_source.yx == 0 && to_source.xx > 0 && to_source.xx < kLargestStep;
}

void Zoom(const Matrix2x3& to_source, const std::array<uint8_t, 3>& fill, const LevelPlanes& from,
          const LevelPlanes& to, const Rect& wanted) {
  HWY_DYNAMIC_DISPATCH(ZoomFrame)(to_source, fill, from, to, wanted);
}

}  // namespace framefeed::kernels
#endif
