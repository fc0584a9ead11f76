#include "framefeed/kernels/column_filter.h"

#include <algorithm>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/column_filter.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tables = ColumnFilter::Tables;

// The layout in quads serves any taps. It loads four neighbouring inputs for each output.
namespace quads {

using Floats = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);
static_assert(kLanes == 4 || kLanes == 8);

// Four samples for an output and, in a wide vector's upper half, four for the output four later.
template <class D>
HWY_INLINE hn::Vec<D> Load(D d, const float* row, const int32_t* start) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, row + start[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, hn::LoadU(half, row + start[4]), hn::LoadU(half, row + start[0]));
  }
}

// In each block of four lanes: the sums of that block in a, b, c and d.
HWY_INLINE Vector SumBlocks(Vector a, Vector b, Vector c, Vector d) {
  const hn::Repartition<uint64_t, Floats> pairs;
  const auto ab = hn::BitCast(
      pairs, hn::Add(hn::InterleaveLower(kFloats, a, b), hn::InterleaveUpper(kFloats, a, b)));
  const auto cd = hn::BitCast(
      pairs, hn::Add(hn::InterleaveLower(kFloats, c, d), hn::InterleaveUpper(kFloats, c, d)));
  return hn::Add(hn::BitCast(kFloats, hn::InterleaveLower(pairs, ab, cd)),
                 hn::BitCast(kFloats, hn::InterleaveUpper(pairs, ab, cd)));
}

// kTaps is the number of taps if it is known when compiling, and otherwise 0.
template <int kTaps>
void Filter(const Tables& tables, const float* row, float* HWY_RESTRICT out) {
  const int taps = kTaps > 0 ? kTaps : tables.taps;
  const int outputs = tables.outputs;
  const int32_t* const starts = tables.starts.data();
  const float* const all_weights = tables.weights.data();
  for (int x = 0; x < outputs; x += kLanes) {
    const float* weights = all_weights + int64_t{x} * taps;
    const int32_t* start = starts + x;
    Vector a = hn::Mul(Load(kFloats, row, start), hn::Load(kFloats, weights));
    Vector b = hn::Mul(Load(kFloats, row, start + 1), hn::Load(kFloats, weights + kLanes));
    Vector c = hn::Mul(Load(kFloats, row, start + 2), hn::Load(kFloats, weights + 2 * kLanes));
    Vector d = hn::Mul(Load(kFloats, row, start + 3), hn::Load(kFloats, weights + 3 * kLanes));
    for (int tap = 4; tap < taps; tap += 4) {
      const float* from = row + tap;
      weights += 4 * kLanes;
      a = hn::MulAdd(Load(kFloats, from, start), hn::Load(kFloats, weights), a);
      b = hn::MulAdd(Load(kFloats, from, start + 1), hn::Load(kFloats, weights + kLanes), b);
      c = hn::MulAdd(Load(kFloats, from, start + 2), hn::Load(kFloats, weights + 2 * kLanes), c);
      d = hn::MulAdd(Load(kFloats, from, start + 3), hn::Load(kFloats, weights + 3 * kLanes), d);
    }
    hn::Store(SumBlocks(a, b, c, d), kFloats, out + x);
  }
}

// Weights go by vector, then quad, then output within the vector in the order 0, 4, 1, 5 and so on.
void Arrange(const Taps& taps, Tables& tables) {
  tables.taps = (taps.max_count + 3) / 4 * 4;
  tables.filter = tables.taps == 4 ? Filter<4> : tables.taps == 8 ? Filter<8> : Filter<0>;
  tables.weights = AlignedFloats(tables.starts.size() * tables.taps);
  for (int i = 0; i < taps.outputs(); ++i) {
    const int lane = i % kLanes;
    float* const weights =
        tables.weights.data() + int64_t{i - lane} * tables.taps + lane % 4 * kLanes + (lane & 4);
    for (int k = 0; k < taps.count[i]; ++k)
      weights[k / 4 * 4 * kLanes + k % 4] = taps.WeightsOf(i)[k];
  }
}

}  // namespace quads

// The layout in windows serves outputs whose inputs lie close together. It loads those once, and
// then shuffles them into place for each tap.
namespace windows {

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr int kLanes = hn::MaxLanes(kFloats);

// The inputs of a vector of outputs. With kVectors of 4, each half of them has a window of two.
template <int kVectors>
struct Inputs {
  static constexpr int kWindows = kVectors == 4 ? 2 : 1;
  static constexpr int kWindowSize = kVectors / kWindows * kLanes;

  HWY_INLINE Inputs(const float* row, const int32_t* windows) {
    HWY_UNROLL(4)
    for (int i = 0; i < kVectors; ++i)
      vectors[i] = hn::LoadU(kFloats, row + windows[i / 2] + i % 2 * kLanes);
  }

  HWY_INLINE Vector At(hn::Vec<Ints> places) const {
    const auto indices = hn::IndicesFromVec(kFloats, places);
    if constexpr (kVectors == 1) {
      return hn::TableLookupLanes(vectors[0], indices);
    } else {
      const Vector lower = hn::TwoTablesLookupLanes(kFloats, vectors[0], vectors[1], indices);
      if constexpr (kVectors == 2) {
        return lower;
      } else {
        return hn::ConcatUpperLower(
            kFloats, hn::TwoTablesLookupLanes(kFloats, vectors[2], vectors[3], indices), lower);
      }
    }
  }

  Vector vectors[kVectors];
};

// kTaps is the number of taps if it is known when compiling, and otherwise 0 for an even one
// above 4.
template <int kVectors, int kTaps>
void Filter(const Tables& tables, const float* row, float* HWY_RESTRICT out) {
  const int taps = kTaps > 0 ? kTaps : tables.taps;
  const int outputs = tables.outputs;
  const int32_t* const starts = tables.starts.data();
  const int32_t* windows = tables.windows.data();
  const float* weights = tables.weights.data();
  for (int x = 0; x < outputs; x += kLanes, windows += Inputs<kVectors>::kWindows) {
    const Inputs<kVectors> inputs(row, windows);
    auto places = hn::LoadU(kInts, starts + x);
    Vector sums[4];
    const auto take_tap = [&](Vector& sum, bool is_first) HWY_ATTR {
      const Vector weight = hn::Load(kFloats, weights);
      const Vector input = inputs.At(places);
      sum = is_first ? hn::Mul(input, weight) : hn::MulAdd(input, weight, sum);
      places = hn::Add(places, hn::Set(kInts, 1));
      weights += kLanes;
    };
    take_tap(sums[0], true);
    take_tap(sums[1], true);
    if constexpr (kTaps != 2) {
      take_tap(sums[2], true);
      take_tap(sums[3], true);
      for (int tap = 4; tap < taps; tap += 4) {
        take_tap(sums[0], false);
        take_tap(sums[1], false);
        if (tap + 2 == taps) break;
        take_tap(sums[2], false);
        take_tap(sums[3], false);
      }
      sums[0] = hn::Add(sums[0], sums[2]);
      sums[1] = hn::Add(sums[1], sums[3]);
    }
    hn::Store(hn::Add(sums[0], sums[1]), kFloats, out + x);
  }
}

// False if the windows are too small, or slower than quads. Weights go by vector, then tap.
template <int kVectors>
bool Arrange(const Taps& taps, Tables& tables) {
  constexpr size_t kServed = kLanes / Inputs<kVectors>::kWindows;
  const int even_taps = (taps.max_count + 1) / 2 * 2;
  // AVX2 needs a shuffle for each vector of a window.
  if (kLanes == 8 && kVectors * even_taps > 4) return false;
  tables.windows.clear();
  for (size_t i = 0; i < tables.starts.size(); i += kServed) {
    const auto [least, most] = std::ranges::minmax(std::span(tables.starts).subspan(i, kServed));
    if (most - least + even_taps > Inputs<kVectors>::kWindowSize) return false;
    tables.windows.push_back(least);
  }
  for (size_t i = 0; i < tables.starts.size(); ++i) tables.starts[i] -= tables.windows[i / kServed];
  tables.taps = even_taps;
  tables.filter = even_taps == 2   ? Filter<kVectors, 2>
                  : even_taps == 4 ? Filter<kVectors, 4>
                                   : Filter<kVectors, 0>;
  tables.weights = AlignedFloats(tables.starts.size() * even_taps);
  for (int i = 0; i < taps.outputs(); ++i) {
    const int lane = i % kLanes;
    float* const weights = tables.weights.data() + int64_t{i - lane} * even_taps + lane;
    for (int64_t k = 0; k < taps.count[i]; ++k) weights[k * kLanes] = taps.WeightsOf(i)[k];
  }
  return true;
}

}  // namespace windows
}  // namespace

// Requires tables that have only their outputs and starts.
void ArrangeTaps(const Taps& taps, bool is_finite, Tables& tables) {
  if constexpr (windows::kLanes >= 8) {
    if (is_finite && (windows::Arrange<1>(taps, tables) || windows::Arrange<2>(taps, tables)))
      return;
  }
  if constexpr (windows::kLanes >= 16) {
    if (is_finite && windows::Arrange<4>(taps, tables)) return;
  }
  quads::Arrange(taps, tables);
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(ArrangeTaps);

ColumnFilter::ColumnFilter(const Taps& taps, bool is_finite)
    : first_column_(std::ranges::min(taps.first)), tables_{.outputs = taps.outputs()} {
  constexpr int kWidest = AlignedFloats::kPerLine;
  tables_.starts.resize(size_t{kWidest} * ((taps.outputs() + kWidest - 1) / kWidest),
                        taps.first.back() - first_column_);
  bool copies = taps.max_count == 1;
  for (int i = 0; i < taps.outputs(); ++i) {
    const int start = tables_.starts[i] = taps.first[i] - first_column_;
    columns_ = std::max(columns_, start + taps.count[i]);
    copies = copies && start == i;
  }
  if (!copies) HWY_DYNAMIC_DISPATCH(ArrangeTaps)(taps, is_finite, tables_);
}

}  // namespace framefeed::kernels
#endif
