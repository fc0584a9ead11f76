#include "framefeed/kernels/resample.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "hwy/cache_control.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/resample.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);
static_assert(kLanes <= AlignedFloats::kPerLine);

// Sums `taps` rows into `out`, for kVectors vectors from the start of each.
template <int kVectors, typename T>
HWY_INLINE void FilterVectors(const T* row, int64_t stride, const float* weights, int taps,
                              float* HWY_RESTRICT out) {
  const hn::Rebind<T, Floats> stored;
  Vector sums[kVectors];
  HWY_UNROLL(4)
  for (int i = 0; i < kVectors; ++i)
    sums[i] = hn::Mul(Widened<T>(kFloats, hn::LoadU(stored, row + i * kLanes)),
                      hn::Set(kFloats, weights[0]));
  for (int k = 1; k < taps; ++k) {
    row += stride;
    const Vector weight = hn::Set(kFloats, weights[k]);
    HWY_UNROLL(4)
    for (int i = 0; i < kVectors; ++i)
      sums[i] =
          hn::MulAdd(Widened<T>(kFloats, hn::LoadU(stored, row + i * kLanes)), weight, sums[i]);
  }
  HWY_UNROLL(4)
  for (int i = 0; i < kVectors; ++i) hn::StoreU(sums[i], kFloats, out + i * kLanes);
}

// The same for exactly `width` samples of each row.
template <typename T>
HWY_INLINE void FilterRows(const T* top, int64_t stride, const float* weights, int taps, int width,
                           float* HWY_RESTRICT out) {
  // The plain loop rounds each product, so AVX-512 must leave it the same widths as AVX2 does.
  if (width < 4 * std::min(kLanes, 8)) {
    for (int x = 0; x < width; ++x) {
      out[x] = 0;
      for (int k = 0; k < taps; ++k) out[x] += weights[k] * top[k * stride + x];
    }
    return;
  }
  int next = 0;
  for (; next + 4 * kLanes <= width; next += 4 * kLanes)
    FilterVectors<4>(top + next, stride, weights, taps, out + next);
  for (; next < width; next += 2 * kLanes) {
    const int x = std::min(next, width - 2 * kLanes);  // The last pair overlaps what is before it.
    FilterVectors<2>(top + x, stride, weights, taps, out + x);
  }
}

void FilterRows(SampleType type, const Plane& plane, const Resampler::Component& component, int y,
                int step, float* out) {
  const auto run = [&]<typename T>(T) HWY_ATTR {
    FilterRows(plane.Row<T>(component.rows.first[y]) + component.columns.first_column() * step,
               plane.stride / static_cast<int64_t>(sizeof(T)), component.rows.WeightsOf(y),
               component.rows.count[y], component.columns.columns() * step, out);
  };
  switch (type) {
    case SampleType::kUint8:
      return run(uint8_t{});
    case SampleType::kUint16:
      return run(uint16_t{});
    case SampleType::kFloat32:
      return run(float{});
  }
}

void Deinterleave(Resampler::State& state) {
  const float* const packed = state.packed_row.data();
  const std::array rows = {state.source_rows[0].data(), state.source_rows[1].data(),
                           state.source_rows[2].data()};
  const int columns = state.component(0).columns.columns();
  for (int x = 0; x < columns; x += kLanes) {
    Vector a, b, c;
    hn::LoadInterleaved3(kFloats, packed + 3 * x, a, b, c);
    hn::Store(a, kFloats, rows[0] + x);
    hn::Store(b, kFloats, rows[1] + x);
    hn::Store(c, kFloats, rows[2] + x);
  }
}

// From the three components to one output channel.
struct Channel {
  Channel(const Resampler::State& state, int c) {
    const bool clamps = state.format.type != SampleType::kFloat32;
    const float far = std::numeric_limits<float>::infinity();
    for (int k = 0; k < 3; ++k) gain[k] = hn::Set(kFloats, state.format.color.gain[c][k]);
    offset = hn::Set(kFloats, state.format.color.offset[c]);
    low = hn::Set(kFloats, clamps ? 0 : -far);
    high = hn::Set(kFloats, clamps ? 255 : far);
    scale = hn::Set(kFloats, state.recipe.scale[c]);
    bias = hn::Set(kFloats, state.recipe.bias[c]);
  }

  HWY_INLINE Vector Mix(Vector a, Vector b, Vector c) const {
    return hn::MulAdd(c, gain[2], hn::MulAdd(b, gain[1], hn::MulAdd(a, gain[0], offset)));
  }

  template <typename T>
  HWY_INLINE auto Make(Vector a, Vector b, Vector c) const {
    return Finish<T>(Mix(a, b, c));
  }

  template <typename T>
  HWY_INLINE auto Finish(Vector level) const {
    return Narrowed<T>(hn::MulAdd(hn::Min(high, hn::Max(low, level)), scale, bias));
  }

  Vector gain[3], offset, low, high, scale, bias;
};

using Rows = std::array<const float*, 3>;

template <typename T>
void StoreInterleavedRow(const Channel* channels, const Rows rows, int width,
                         Element<T>* HWY_RESTRICT out) {
  for (int x = 0; x < width; x += kLanes) {
    const Vector a = hn::LoadU(kFloats, rows[0] + x);
    const Vector b = hn::LoadU(kFloats, rows[1] + x);
    const Vector c = hn::LoadU(kFloats, rows[2] + x);
    const bool whole = x + kLanes <= width;
    Element<T> tail[3 * kLanes];
    hn::StoreInterleaved3(channels[0].Make<T>(a, b, c), channels[1].Make<T>(a, b, c),
                          channels[2].Make<T>(a, b, c), hn::Rebind<Element<T>, Floats>(),
                          whole ? out + 3 * x : tail);
    if (!whole) std::memcpy(out + 3 * x, tail, sizeof(T) * 3 * (width - x));
  }
}

// Without kMixes a channel is the first of `rows` as it stands.
template <bool kMixes>
HWY_INLINE Vector LevelsAt(const Channel& channel, const Rows& rows, int x) {
  const Vector a = hn::LoadU(kFloats, rows[0] + x);
  return kMixes ? channel.Mix(a, hn::LoadU(kFloats, rows[1] + x), hn::LoadU(kFloats, rows[2] + x))
                : a;
}

// One channel at a time, so that its constants stay in registers.
template <typename T, bool kMixes>
void StorePlanarRow(const Channel& shared, const Rows& shared_rows, int width,
                    Element<T>* HWY_RESTRICT out) {
  const Channel channel = shared;
  const Rows rows = shared_rows;
  const hn::Rebind<Element<T>, Floats> d;
  for (int x = 0; x < width; x += kLanes) {
    PrefetchAhead(out + x);
    StoreUpTo(channel.Finish<T>(LevelsAt<kMixes>(channel, rows, x)), d, out + x, width - x);
  }
}

// StorePlanarRow past the caches, for floats in whole lines.
template <bool kMixes>
void StreamPlanarRow(const Channel& shared, const Rows& shared_rows, int width,
                     float* HWY_RESTRICT out) {
  const Channel channel = shared;
  const Rows rows = shared_rows;
  for (int x = 0; x < width; x += kLanes)
    hn::Stream(channel.Finish<float>(LevelsAt<kMixes>(channel, rows, x)), kFloats, out + x);
}

// A frame of a large clip leaves the caches before anything reads it, and an ordinary store would
// first fetch each line that it overwrites. Only a clip has other frames between its channels.
bool IsWorthStreaming(const Resampler::State& state, const WindowView& output) {
  constexpr int64_t kLeastChannelStride = 1 << 18;
  const Size canvas = state.recipe.canvas;
  const auto is_whole_lines = [](auto floats) { return floats % AlignedFloats::kPerLine == 0; };
  return output.channel_stride >= kLeastChannelStride &&
         output.channel_stride > int64_t{canvas.height} * canvas.width &&
         is_whole_lines(reinterpret_cast<uintptr_t>(output.data) / sizeof(float)) &&
         is_whole_lines(state.width) && is_whole_lines(output.row_stride) &&
         is_whole_lines(output.channel_stride);
}

// Two vectors of levels from `x` on, as 16-bit numbers.
template <bool kMixes>
HWY_INLINE auto WordsAt(const Channel& channel, const Rows& rows, int x) {
  return hn::OrderedDemote2To(hn::Repartition<int16_t, Floats>(),
                              NearestSmallInt(LevelsAt<kMixes>(channel, rows, x)),
                              NearestSmallInt(LevelsAt<kMixes>(channel, rows, x + kLanes)));
}

// StorePlanarRow for levels that are neither scaled nor shifted, in a row of four vectors at least.
// Narrowing clamps them, and is cheaper for four vectors at once.
template <bool kMixes>
void StoreLevelsRow(const Channel& shared, const Rows& shared_rows, int width,
                    uint8_t* HWY_RESTRICT out) {
  const Channel channel = shared;
  const Rows rows = shared_rows;
  const hn::Repartition<uint8_t, Floats> bytes;
  for (int next = 0; next < width; next += 4 * kLanes) {
    const int x = std::min(next, width - 4 * kLanes);
    hn::StoreU(hn::OrderedDemote2To(bytes, WordsAt<kMixes>(channel, rows, x),
                                    WordsAt<kMixes>(channel, rows, x + 2 * kLanes)),
               bytes, out + x);
  }
}

template <typename T, bool kMixes>
auto PlanarRowStorer(const Resampler::State& state, [[maybe_unused]] bool streams) {
  if constexpr (hwy::IsSame<T, float>()) {
    if (streams) return &StreamPlanarRow<kMixes>;
  }
  if constexpr (hwy::IsSame<T, uint8_t>()) {
    const PixelRecipe plain;
    if (state.format.type != SampleType::kFloat32 && state.recipe.scale == plain.scale &&
        state.recipe.bias == plain.bias && state.width >= 4 * kLanes)
      return &StoreLevelsRow<kMixes>;
  }
  return &StorePlanarRow<T, kMixes>;
}

// Filters the source for one output row, and returns where each component of that lies.
Rows FilterComponents(Resampler::State& state, const Planes& planes, int y) {
  const ImageFormat& format = state.format;
  if (format.packed) {
    FilterRows(format.type, planes[0], state.component(0), y, 3, state.packed_row.data());
    Deinterleave(state);
  }
  // All vertical passes go first, as a load that spans two recent stores must wait for them.
  for (int c = 0; c < format.channels && !format.packed; ++c)
    FilterRows(format.type, planes[c], state.component(c), y, 1, state.source_rows[c].data());
  Rows rows;
  rows.fill(state.output_rows[2].data());  // Zeros, for the components that grey lacks.
  for (int c = 0; c < format.channels; ++c)
    rows[c] =
        state.component(c).columns.Run(state.source_rows[c].data(), state.output_rows[c].data());
  return rows;
}

template <typename T>
void ResampleAs(Resampler::State& state, const Planes& planes, const WindowView& output) {
  const ImageFormat& format = state.format;
  const Channel channels[3] = {Channel(state, 0), Channel(state, 1), Channel(state, 2)};
  const bool swaps = format.color == ColorMatrix::SwapRedAndBlue() && format.channels == 3;
  const bool mixes = !swaps && format.color != ColorMatrix();
  const bool streams = hwy::IsSame<T, float>() && IsWorthStreaming(state, output);
  const auto store =
      mixes ? PlanarRowStorer<T, true>(state, streams) : PlanarRowStorer<T, false>(state, streams);
  for (int y = 0; y < state.component(0).rows.outputs(); ++y) {
    const Rows rows = FilterComponents(state, planes, y);
    Element<T>* const out = output.Row<Element<T>>(y);
    if (output.interleaved() && format.channels == 3) {
      StoreInterleavedRow<T>(channels, rows, state.width, out);
      continue;
    }
    for (int c = 0; c < format.channels; ++c) {
      store(channels[c], mixes ? rows : Rows{rows[swaps ? 2 - c : c]}, state.width,
            out + c * output.channel_stride);
    }
  }
  // No lock or atomic orders streamed stores for other threads.
  if (streams) hwy::FlushStream();
}

}  // namespace

void Resample(Resampler::State& state, const Planes& planes, const WindowView& output) {
  WithElementType(state.recipe.dtype,
                  [&]<typename T>(std::type_identity<T>) { ResampleAs<T>(state, planes, output); });
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(Resample);

Resampler::Resampler(const ImageFormat& format, const PixelRecipe& recipe)
    : state_{.format = format, .recipe = recipe} {
  state_.width = format.orientation.Apply(recipe.window.size()).width;
  const auto add_component = [&](bool is_chroma) {
    PlaneTaps taps = MakeTaps(format, recipe, is_chroma);
    state_.components.push_back({std::move(taps.y), {taps.x, format.type != SampleType::kFloat32}});
  };
  add_component(false);
  if (format.chroma_x != ChromaAxis{} || format.chroma_y != ChromaAxis{}) add_component(true);
  for (int c = 0; c < 3; ++c) {
    state_.source_rows[c] = state_.component(c).columns.MakeInput();
    state_.output_rows[c] = state_.component(c).columns.MakeOutput();
  }
  const size_t padded_columns = state_.component(0).columns.columns() + AlignedFloats::kPerLine;
  if (format.packed) state_.packed_row = AlignedFloats(3 * padded_columns);
}

void Resampler::Run(const Planes& planes, const WindowView& output) {
  HWY_DYNAMIC_DISPATCH(Resample)(state_, planes, output);
}

}  // namespace framefeed::kernels
#endif
