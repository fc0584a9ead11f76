#include "framefeed/kernels/resample.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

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

using Floats = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);
static_assert(kLanes == 4 || kLanes == 8);

template <typename T>
HWY_INLINE Vector LoadAsFloat(const T* samples) {
  if constexpr (hwy::IsFloat<T>()) {
    return hn::LoadU(kFloats, samples);
  } else {
    const auto narrow = hn::LoadU(hn::Rebind<T, Floats>(), samples);
    return hn::ConvertTo(kFloats, hn::PromoteTo(hn::RebindToSigned<Floats>(), narrow));
  }
}

// Sums `taps` rows into `out`, reading exactly `width` samples of each.
template <typename T>
void FilterRows(const T* top, int64_t stride, const float* weights, int taps, int width,
                float* HWY_RESTRICT out) {
  constexpr int kBlock = 4 * kLanes;
  if (width < kBlock) {
    for (int x = 0; x < width; ++x) {
      out[x] = 0;
      for (int k = 0; k < taps; ++k) out[x] += weights[k] * top[k * stride + x];
    }
    return;
  }
  for (int next = 0; next < width; next += kBlock) {
    const int x = std::min(next, width - kBlock);  // The last block overlaps the one before.
    const T* row = top + x;
    Vector weight = hn::Set(kFloats, weights[0]);
    Vector a = hn::Mul(LoadAsFloat(row), weight);
    Vector b = hn::Mul(LoadAsFloat(row + kLanes), weight);
    Vector c = hn::Mul(LoadAsFloat(row + 2 * kLanes), weight);
    Vector d = hn::Mul(LoadAsFloat(row + 3 * kLanes), weight);
    for (int k = 1; k < taps; ++k) {
      row += stride;
      weight = hn::Set(kFloats, weights[k]);
      a = hn::MulAdd(LoadAsFloat(row), weight, a);
      b = hn::MulAdd(LoadAsFloat(row + kLanes), weight, b);
      c = hn::MulAdd(LoadAsFloat(row + 2 * kLanes), weight, c);
      d = hn::MulAdd(LoadAsFloat(row + 3 * kLanes), weight, d);
    }
    hn::StoreU(a, kFloats, out + x);
    hn::StoreU(b, kFloats, out + x + kLanes);
    hn::StoreU(c, kFloats, out + x + 2 * kLanes);
    hn::StoreU(d, kFloats, out + x + 3 * kLanes);
  }
}

void FilterRows(SampleType type, const Plane& plane, const Resampler::Component& component, int y,
                int step, float* out) {
  const auto run = [&]<typename T>(T) {
    FilterRows(plane.Row<T>(component.rows.first[y]) + component.first_column * step,
               plane.stride / static_cast<int64_t>(sizeof(T)), component.rows.WeightsOf(y),
               component.rows.count[y], component.columns * step, out);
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

// Four samples for an output and, in a wide vector's upper half, four for the output four later.
template <class D>
HWY_INLINE hn::Vec<D> LoadQuads(D d, const float* row, const int* start) {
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

// kQuads is the number of quads if it is known when compiling, and otherwise 0.
template <int kQuads>
void FilterColumns(const Resampler::Component& component, const float* row, int width,
                   float* HWY_RESTRICT out) {
  const int quads = kQuads > 0 ? kQuads : component.quads;
  const int* const starts = component.starts.data();
  const float* const all_weights = component.weights.data();
  for (int x = 0; x < width; x += kLanes) {
    const float* weights = all_weights + int64_t{x / 8} * quads * 32 + x % 8;
    const int* start = starts + x;
    Vector a = hn::Mul(LoadQuads(kFloats, row, start), hn::LoadU(kFloats, weights));
    Vector b = hn::Mul(LoadQuads(kFloats, row, start + 1), hn::LoadU(kFloats, weights + 8));
    Vector c = hn::Mul(LoadQuads(kFloats, row, start + 2), hn::LoadU(kFloats, weights + 16));
    Vector d = hn::Mul(LoadQuads(kFloats, row, start + 3), hn::LoadU(kFloats, weights + 24));
    for (int quad = 1; quad < quads; ++quad) {
      const float* from = row + 4 * quad;
      weights += 32;
      a = hn::MulAdd(LoadQuads(kFloats, from, start), hn::LoadU(kFloats, weights), a);
      b = hn::MulAdd(LoadQuads(kFloats, from, start + 1), hn::LoadU(kFloats, weights + 8), b);
      c = hn::MulAdd(LoadQuads(kFloats, from, start + 2), hn::LoadU(kFloats, weights + 16), c);
      d = hn::MulAdd(LoadQuads(kFloats, from, start + 3), hn::LoadU(kFloats, weights + 24), d);
    }
    hn::StoreU(SumBlocks(a, b, c, d), kFloats, out + x);
  }
}

void Deinterleave(Resampler::State& state) {
  const float* packed = state.packed_row.data();
  for (int x = 0; x < state.luma.columns; x += kLanes) {
    Vector a, b, c;
    hn::LoadInterleaved3(kFloats, packed + 3 * x, a, b, c);
    hn::StoreU(a, kFloats, &state.source_rows[0][x]);
    hn::StoreU(b, kFloats, &state.source_rows[1][x]);
    hn::StoreU(c, kFloats, &state.source_rows[2][x]);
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

  template <typename T>
  HWY_INLINE auto Make(Vector a, Vector b, Vector c) const {
    return Finish<T>(
        hn::MulAdd(c, gain[2], hn::MulAdd(b, gain[1], hn::MulAdd(a, gain[0], offset))));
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

// One channel at a time, so that its constants stay in registers. Without kMixes it is the first
// of `rows` as it stands.
template <typename T, bool kMixes>
void StorePlanarRow(const Channel channel, const Rows rows, int width,
                    Element<T>* HWY_RESTRICT out) {
  const hn::Rebind<Element<T>, Floats> d;
  for (int x = 0; x < width; x += kLanes) {
    const Vector a = hn::LoadU(kFloats, rows[0] + x);
    const auto value = kMixes ? channel.Make<T>(a, hn::LoadU(kFloats, rows[1] + x),
                                                hn::LoadU(kFloats, rows[2] + x))
                              : channel.Finish<T>(a);
    x + kLanes <= width ? hn::StoreU(value, d, out + x) : hn::StoreN(value, d, out + x, width - x);
  }
}

}  // namespace

void Resample(Resampler::State& state, const Planes& planes, const WindowView& output) {
  const ImageFormat& format = state.format;
  const Channel channels[3] = {Channel(state, 0), Channel(state, 1), Channel(state, 2)};
  const bool swaps = format.color == ColorMatrix::SwapRedAndBlue() && format.channels == 3;
  const bool mixes = !swaps && format.color != ColorMatrix();
  for (int y = 0; y < state.luma.rows.outputs(); ++y) {
    if (format.packed) {
      FilterRows(format.type, planes[0], state.luma, y, 3, state.packed_row.data());
      Deinterleave(state);
    }
    Rows rows;
    rows.fill(state.output_rows[2].data());  // Zeros, for the components that grey lacks.
    for (int c = 0; c < format.channels; ++c) {
      const Resampler::Component& component = c == 0 ? state.luma : state.chroma;
      float* const source = state.source_rows[c].data();
      if (!format.packed) FilterRows(format.type, planes[c], component, y, 1, source);
      rows[c] = component.copies ? source : state.output_rows[c].data();
      if (component.copies) continue;
      const auto filter = component.quads == 1   ? FilterColumns<1>
                          : component.quads == 2 ? FilterColumns<2>
                                                 : FilterColumns<0>;
      filter(component, source, state.width, state.output_rows[c].data());
    }
    const auto store = [&]<typename T>(std::type_identity<T>) {
      Element<T>* const out = output.Row<Element<T>>(y);
      if (output.interleaved() && format.channels == 3)
        return StoreInterleavedRow<T>(channels, rows, state.width, out);
      for (int c = 0; c < format.channels; ++c) {
        const auto run = mixes ? StorePlanarRow<T, true> : StorePlanarRow<T, false>;
        run(channels[c], mixes ? rows : Rows{rows[swaps ? 2 - c : c]}, state.width,
            out + c * output.channel_stride);
      }
    };
    WithElementType(state.recipe.dtype, store);
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {
namespace {

Resampler::Component Arrange(PlaneTaps taps) {
  const Taps& x = taps.x;
  Resampler::Component component{.rows = std::move(taps.y),
                                 .first_column = std::ranges::min(x.first),
                                 .copies = x.max_count == 1,
                                 .quads = (x.max_count + 3) / 4};
  const size_t groups = (x.outputs() + 7) / 8;
  component.starts.resize(groups * 8);
  component.weights.resize(groups * component.quads * 32);
  for (int i = 0; i < x.outputs(); ++i) {
    const int start = component.starts[i] = x.first[i] - component.first_column;
    component.columns = std::max(component.columns, start + x.count[i]);
    component.copies = component.copies && start == i;
    float* const weights =
        &component.weights[static_cast<size_t>(i / 8) * component.quads * 32 + i % 4 * 8 + (i & 4)];
    for (int k = 0; k < x.count[i]; ++k) weights[k / 4 * 32 + k % 4] = x.WeightsOf(i)[k];
  }
  return component;
}

}  // namespace

HWY_EXPORT(Resample);

Resampler::Resampler(const ImageFormat& format, const PixelRecipe& recipe)
    : state_{.format = format, .recipe = recipe} {
  state_.width = format.orientation.Apply(recipe.window.size()).width;
  state_.luma = Arrange(MakeTaps(format, recipe, false));
  const bool subsampled = format.chroma_x != ChromaAxis{} || format.chroma_y != ChromaAxis{};
  state_.chroma = subsampled ? Arrange(MakeTaps(format, recipe, true)) : state_.luma;
  for (int c = 0; c < 3; ++c) {
    // Whole vectors and quads reach past the end, where they find zeros.
    const Component& component = c == 0 ? state_.luma : state_.chroma;
    state_.source_rows[c].resize(component.columns + 4 * component.quads + 8);
    state_.output_rows[c].resize(state_.width + 8);
  }
  if (format.packed) state_.packed_row.resize(3 * state_.source_rows[0].size());
}

void Resampler::Run(const Planes& planes, const WindowView& output) {
  HWY_DYNAMIC_DISPATCH(Resample)(state_, planes, output);
}

}  // namespace framefeed::kernels
#endif
