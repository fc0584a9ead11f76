#include "framefeed/kernels/packed_rgb.h"

#include <algorithm>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/packed_rgb.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 8>;
using Bytes = hn::Full128<uint8_t>;
constexpr Floats kFloats;
constexpr Bytes kBytes;
constexpr int kLanes = hn::MaxLanes(kFloats);
constexpr int kBlock = 16;

struct RowJob {
  int width;  // At least kBlock.
  bool flip;
  bool swaps;
  ChannelValues scale;
  ChannelValues bias;
  int64_t channel_stride;
};

template <typename T>
HWY_INLINE void StoreChannel(hn::Vec<Bytes> levels, float scale, float bias, Element<T>* out) {
  if constexpr (sizeof(T) == 1) {
    hn::StoreU(levels, kBytes, out);
  } else {
    HWY_ALIGN uint8_t bytes[kBlock];
    hn::Store(levels, kBytes, bytes);
    for (int x = 0; x < kBlock; x += kLanes) {
      const auto whole = hn::PromoteTo(hn::RebindToSigned<Floats>(),
                                       hn::LoadU(hn::Rebind<uint8_t, Floats>(), bytes + x));
      const auto value = hn::MulAdd(hn::ConvertTo(kFloats, whole), hn::Set(kFloats, scale),
                                    hn::Set(kFloats, bias));
      hn::StoreU(Narrowed<T>(value), hn::Rebind<Element<T>, Floats>(), out + x);
    }
  }
}

template <typename T>
void ConvertRow(const RowJob job, const uint8_t* row, Element<T>* HWY_RESTRICT out) {
  for (int next = 0; next < job.width; next += kBlock) {
    const int x = std::min(next, job.width - kBlock);  // The last block overlaps the one before.
    hn::Vec<Bytes> a, b, c;
    hn::LoadInterleaved3(kBytes, row + 3 * (job.flip ? job.width - kBlock - x : x), a, b, c);
    if (job.swaps) std::swap(a, c);
    if (job.flip) {
      a = hn::Reverse(kBytes, a);
      b = hn::Reverse(kBytes, b);
      c = hn::Reverse(kBytes, c);
    }
    if constexpr (sizeof(T) == 1) {
      if (job.channel_stride == 1) {
        hn::StoreInterleaved3(a, b, c, kBytes, out + 3 * x);
        continue;
      }
    }
    StoreChannel<T>(a, job.scale[0], job.bias[0], out + x);
    StoreChannel<T>(b, job.scale[1], job.bias[1], out + job.channel_stride + x);
    StoreChannel<T>(c, job.scale[2], job.bias[2], out + 2 * job.channel_stride + x);
  }
}

// A vector's outputs lie between at most kLanes + 1 neighbouring inputs, so two loads reach them.
void Widen(const Enlarger::State& state, float* HWY_RESTRICT out) {
  const hn::RebindToSigned<Floats> ints;
  const int64_t width = std::ssize(state.left);
  const int64_t plane = std::ssize(state.source_row) / 3;
  const int32_t* const left = state.left.data();
  const float* const weights = state.right_weight.data();
  const float* const source = state.source_row.data();
  for (int64_t x = 0; x < width; x += kLanes) {
    const int first = std::min(left[x], left[x + kLanes - 1]);
    const auto lanes =
        hn::IndicesFromVec(kFloats, hn::Sub(hn::LoadU(ints, left + x), hn::Set(ints, first)));
    const auto weight = hn::LoadU(kFloats, weights + x);
    for (int c = 0; c < 3; ++c) {
      const float* const from = source + c * plane + first;
      const auto a = hn::TableLookupLanes(hn::LoadU(kFloats, from), lanes);
      const auto b = hn::TableLookupLanes(hn::LoadU(kFloats, from + 1), lanes);
      hn::StoreU(hn::MulAdd(hn::Sub(b, a), weight, a), kFloats, out + c * width + x);
    }
  }
}

template <typename T>
void Blend(const float* upper, const float* lower, float weight, int width,
           Element<T>* HWY_RESTRICT out) {
  const auto weights = hn::Set(kFloats, weight);
  for (int next = 0; next < width; next += kLanes) {
    const int x = std::min(next, width - kLanes);
    const auto a = hn::LoadU(kFloats, upper + x);
    const auto value = hn::MulAdd(hn::Sub(hn::LoadU(kFloats, lower + x), a), weights, a);
    hn::StoreU(Narrowed<T>(value), hn::Rebind<Element<T>, Floats>(), out + x);
  }
}

}  // namespace

void ConvertRows(const PixelRecipe& recipe, bool swaps, const Plane& plane,
                 const WindowView& output) {
  const Rect& window = recipe.window;
  const RowJob job = {window.width, recipe.flip, swaps,
                      recipe.scale, recipe.bias, output.channel_stride};
  for (int y = 0; y < window.height; ++y) {
    const uint8_t* const row = plane.Row<uint8_t>(recipe.source.top + window.top + y) +
                               3 * (recipe.source.left + window.left);
    if (recipe.dtype == DType::kUint8 && output.interleaved() && !swaps && !recipe.flip) {
      std::memcpy(output.Row<uint8_t>(y), row, size_t{3} * window.width);
      continue;
    }
    WithElementType(recipe.dtype, [&]<typename T>(std::type_identity<T>) {
      ConvertRow<T>(job, row, output.Row<Element<T>>(y));
    });
  }
}

void Enlarge(Enlarger::State& state, const Plane& plane, const WindowView& output) {
  const PixelRecipe& recipe = state.recipe;
  // Blends of levels need no clamp, so the affine step can go first, where there are fewer pixels.
  const RowJob job = {recipe.source.width, false,       state.swaps,
                      recipe.scale,        recipe.bias, std::ssize(state.source_row) / 3};
  const int64_t width = std::ssize(state.left);
  const auto wide = [&](int row) { return &state.wide_rows[row % 2 * 3 * width]; };
  int widened = -1;
  for (int y = 0; y < state.rows.outputs(); ++y) {
    const int upper = state.rows.first[y];
    const int lower = upper + state.rows.count[y] - 1;
    for (int row = std::max(upper, widened + 1); row <= lower; widened = row++) {
      ConvertRow<float>(job, plane.Row<uint8_t>(row) + 3 * recipe.source.left,
                        state.source_row.data());
      Widen(state, wide(row));
    }
    WithElementType(recipe.dtype, [&]<typename T>(std::type_identity<T>) {
      for (int c = 0; c < 3; ++c) {
        Blend<T>(wide(upper) + c * width, wide(lower) + c * width,
                 state.rows.WeightsOf(y)[lower - upper], recipe.window.width,
                 output.Row<Element<T>>(y) + c * output.channel_stride);
      }
    });
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {
namespace {

bool Suits(const ImageFormat& format, const PixelRecipe& recipe) {
  return format.packed && format.type == SampleType::kUint8 &&
         format.orientation == Orientation{} &&
         (format.color == ColorMatrix{} || format.color == ColorMatrix::SwapRedAndBlue()) &&
         recipe.source.width >= 16 && recipe.window.width >= 16;
}

}  // namespace

HWY_EXPORT(ConvertRows);
HWY_EXPORT(Enlarge);

bool CanConvertPacked(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved) {
  const PixelRecipe plain;
  return Suits(format, recipe) && !recipe.resizes() &&
         (recipe.dtype != DType::kUint8 ? !interleaved
                                        : recipe.scale == plain.scale && recipe.bias == plain.bias);
}

void ConvertPacked(const ImageFormat& format, const PixelRecipe& recipe, const Plane& plane,
                   const WindowView& output) {
  HWY_DYNAMIC_DISPATCH(ConvertRows)(recipe, format.color != ColorMatrix{}, plane, output);
}

bool Enlarger::Handles(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved) {
  return Suits(format, recipe) && recipe.dtype != DType::kUint8 && !interleaved &&
         (recipe.filter == Filter::kLinear || recipe.filter == Filter::kAntialiasLinear) &&
         recipe.resized.width >= recipe.source.width &&
         recipe.resized.height >= recipe.source.height;
}

Enlarger::Enlarger(const ImageFormat& format, const PixelRecipe& recipe)
    : state_{.recipe = recipe, .swaps = format.color != ColorMatrix{}} {
  state_.recipe.filter = Filter::kLinear;  // Antialiasing changes nothing when enlarging.
  PlaneTaps taps = MakeTaps(format, state_.recipe, false);
  state_.rows = std::move(taps.y);
  const int width = (taps.x.outputs() + 7) / 8 * 8;
  for (int i = 0; i < width; ++i) {
    const int x = std::min(i, taps.x.outputs() - 1);
    state_.left.push_back(taps.x.first[x] - recipe.source.left);
    state_.right_weight.push_back(taps.x.count[x] == 2 ? taps.x.WeightsOf(x)[1] : 0);
  }
  state_.source_row.resize(size_t{3} * (recipe.source.width + 8));
  state_.wide_rows.resize(size_t{6} * width);
}

void Enlarger::Run(const Plane& plane, const WindowView& output) {
  HWY_DYNAMIC_DISPATCH(Enlarge)(state_, plane, output);
}

}  // namespace framefeed::kernels
#endif
