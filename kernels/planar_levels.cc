#include "framefeed/kernels/planar_levels.h"

#include <algorithm>
#include <span>
#include <utility>

#include "framefeed/kernels/taps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/planar_levels.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

struct Row {
  // The levels for the outputs from `x` on.
  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, int x) const {
    if (!flip) return hn::LoadU(d, levels + x);
    return hn::Reverse(d, hn::LoadU(d, levels + width - x - hn::MaxLanes(d)));
  }

  const uint8_t* levels;
  int width;  // At least a vector of bytes. The last vector overlaps the one before.
  bool flip;
};

constexpr hn::CappedTag<uint8_t, 32> kBytes;
constexpr int kByteLanes = hn::MaxLanes(kBytes);

void Interleave(const Row red, const Row green, const Row blue, uint8_t* HWY_RESTRICT out) {
  for (int next = 0; next < red.width; next += kByteLanes) {
    const int x = std::min(next, red.width - kByteLanes);
    hn::StoreInterleaved3(red.Load(kBytes, x), green.Load(kBytes, x), blue.Load(kBytes, x), kBytes,
                          out + 3 * x);
  }
}

template <typename T>
void Convert(const Row row, float scale, float bias, Element<T>* HWY_RESTRICT out) {
  const hn::ScalableTag<float> floats;
  constexpr int kLanes = sizeof(T) == 1 ? kByteLanes : hn::MaxLanes(floats);
  for (int next = 0; next < row.width; next += kLanes) {
    const int x = std::min(next, row.width - kLanes);
    if constexpr (sizeof(T) == 1) {
      hn::StoreU(row.Load(kBytes, x), kBytes, out + x);
    } else {
      PrefetchAhead(out + x);
      const hn::Rebind<uint8_t, decltype(floats)> levels;
      const auto value = hn::MulAdd(Widened<uint8_t>(floats, row.Load(levels, x)),
                                    hn::Set(floats, scale), hn::Set(floats, bias));
      hn::StoreU(Narrowed<T>(value), hn::Rebind<Element<T>, decltype(floats)>(), out + x);
    }
  }
}

}  // namespace

void ConvertPlaneRows(int channels, const PixelRecipe& recipe, const Planes& planes,
                      const WindowView& output) {
  const Rect& window = recipe.window;
  for (int y = 0; y < window.height; ++y) {
    const auto row = [&](int c) {
      const auto* const start = planes[c].Row<uint8_t>(recipe.source.top + window.top + y);
      return Row{start + recipe.source.left + window.left, window.width, recipe.flip};
    };
    if (channels == 3 && output.interleaved()) {
      Interleave(row(0), row(1), row(2), output.Row<uint8_t>(y));
      continue;
    }
    WithElementType(recipe.dtype, [&]<typename T>(std::type_identity<T>) {
      for (int c = 0; c < channels; ++c) {
        Convert<T>(row(c), recipe.scale[c], recipe.bias[c],
                   output.Row<Element<T>>(y) + c * output.channel_stride);
      }
    });
  }
}

void CopyNearestRows(const NearestCopier::State& state, const Plane& plane,
                     const WindowView& output) {
  const hn::Full128<uint8_t> bytes;
  const std::span<const int> columns = state.columns;
  for (int y = 0; y < std::ssize(state.rows); ++y) {
    uint8_t* const out = output.Row<uint8_t>(y);
    if (y > 0 && state.rows[y] == state.rows[y - 1]) {
      std::copy_n(output.Row<uint8_t>(y - 1), columns.size(), out);
      continue;
    }
    const auto* const row = plane.Row<uint8_t>(state.rows[y]);
    size_t x = 0;
    for (const NearestCopier::Block& block : state.blocks) {
      const auto inputs = hn::LoadU(bytes, row + block.first_input);
      hn::StoreU(hn::TableLookupBytes(inputs, hn::LoadU(bytes, block.offsets)), bytes, out + x);
      x += 16;
    }
    for (; x < columns.size(); ++x) out[x] = row[columns[x]];
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

namespace {

bool IsPlain(const ImageFormat& format) {
  return format == ImageFormat{.size = format.size, .channels = format.channels};
}

bool KeepsLevels(const PixelRecipe& recipe) {
  const PixelRecipe plain;
  return recipe.dtype == DType::kUint8 && recipe.scale == plain.scale && recipe.bias == plain.bias;
}

}  // namespace

HWY_EXPORT(ConvertPlaneRows);
HWY_EXPORT(CopyNearestRows);

bool CanConvertPlanes(const ImageFormat& format, const PixelRecipe& recipe, bool interleaved) {
  if (!IsPlain(format) || recipe.resizes() || recipe.window.width < 32) return false;
  return recipe.dtype == DType::kUint8 ? KeepsLevels(recipe) : format.channels == 1 || !interleaved;
}

void ConvertPlanes(const ImageFormat& format, const PixelRecipe& recipe, const Planes& planes,
                   const WindowView& output) {
  HWY_DYNAMIC_DISPATCH(ConvertPlaneRows)(format.channels, recipe, planes, output);
}

bool NearestCopier::Handles(const ImageFormat& format, const PixelRecipe& recipe) {
  return format.channels == 1 && IsPlain(format) && IsNearest(recipe.filter) && KeepsLevels(recipe);
}

NearestCopier::NearestCopier(const ImageFormat& format, const PixelRecipe& recipe) {
  PlaneTaps taps = MakeTaps(format, recipe, /*chroma=*/false);
  state_ = {.rows = std::move(taps.y.first), .columns = std::move(taps.x.first)};
  for (size_t x = 0; x + 16 <= state_.columns.size(); x += 16) {
    const std::span<const int> inputs = std::span(state_.columns).subspan(x, 16);
    const auto [least, most] = std::ranges::minmax(inputs);
    Block block = {.first_input = std::min(least, format.size.width - 16)};
    if (block.first_input < 0 || most >= block.first_input + 16) break;
    for (int i = 0; i < 16; ++i) block.offsets[i] = inputs[i] - block.first_input;
    state_.blocks.push_back(block);
  }
}

void NearestCopier::Run(const Plane& plane, const WindowView& output) const {
  HWY_DYNAMIC_DISPATCH(CopyNearestRows)(state_, plane, output);
}

}  // namespace framefeed::kernels
#endif
