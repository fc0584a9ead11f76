#include "framefeed/kernels/yuv_to_rgb.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/core/precondition.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/yuv_to_rgb.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<int16_t, 16>;
using Bytes = hn::Repartition<uint8_t, Words>;
using Vector = hn::Vec<Words>;
constexpr Words kWords;
constexpr Bytes kBytes;
constexpr int kLanes = hn::MaxLanes(kWords);

// A pixel's chroma lies between sample `below` and the next, which has `weight` sixteenths.
struct Blend {
  Blend(const ChromaAxis& axis, int pixel) {
    const auto sixteenths = std::lround((pixel - double{axis.origin}) * (16 >> axis.shift));
    below = static_cast<int>(sixteenths >> 4);
    weight = static_cast<int16_t>(sixteenths & 15);
  }

  int below;
  int16_t weight;
};

Vector Fixed(float value, int fraction_bits) {
  return hn::Set(kWords, static_cast<int16_t>(std::lround(std::ldexp(value, fraction_bits))));
}

// Writes (chroma - 128) * 16 for samples [begin, end) of a row.
HWY_INLINE void BlendRows(const uint8_t* upper, const uint8_t* lower, int16_t weight, int begin,
                          int end, int16_t* HWY_RESTRICT out) {
  const hn::Rebind<uint8_t, Words> narrow;
  const Vector lower_weight = hn::Set(kWords, weight);
  const Vector upper_weight = hn::Set(kWords, static_cast<int16_t>(16 - weight));
  const Vector centre = hn::Set(kWords, -128 * 16);
  for (int next = begin; next < end; next += kLanes) {
    const int x = std::min(next, end - kLanes);
    const Vector a = hn::PromoteTo(kWords, hn::LoadU(narrow, upper + x));
    const Vector b = hn::PromoteTo(kWords, hn::LoadU(narrow, lower + x));
    hn::StoreU(hn::MulAdd(a, upper_weight, hn::MulAdd(b, lower_weight, centre)), kWords, out + x);
  }
}

// (chroma - 128) * 256.
HWY_INLINE Vector BlendColumns(const int16_t* samples, Vector left_weight, Vector right_weight) {
  return hn::MulAdd(hn::LoadU(kWords, samples), left_weight,
                    hn::Mul(hn::LoadU(kWords, samples + 1), right_weight));
}

// Saturates the levels of even and odd pixels, given times 64, and merges them in pixel order.
HWY_INLINE hn::Vec<Bytes> Merge(Vector even, Vector odd) {
  const Vector top = hn::Set(kWords, 255 * 64);
  const auto limit = [&](Vector v) HWY_ATTR { return hn::Min(hn::Max(v, hn::Zero(kWords)), top); };
  return hn::BitCast(kBytes, hn::OrAnd(hn::ShiftRight<6>(limit(even)), hn::ShiftLeft<2>(limit(odd)),
                                       hn::Set(kWords, -256)));
}

}  // namespace

void Convert(const ImageFormat& format, const Rect& source, const Planes& planes,
             const WindowView& output) {
  const ColorMatrix& color = format.color;
  const Vector luma_gain = Fixed(color.gain[0][0], 14);
  // The offset at neutral chroma, and a half for rounding.
  const Vector luma_offset = Fixed(color.offset[0] + 128 * color.gain[0][2] + 0.5F, 6);
  const Vector red_v = Fixed(color.gain[0][2], 13);
  const Vector green_u = Fixed(color.gain[1][1], 13);
  const Vector green_v = Fixed(color.gain[1][2], 13);
  const Vector blue_u = Fixed(color.gain[2][1], 13);
  const auto luma_term = [&](Vector times_128) HWY_ATTR {
    return hn::Add(hn::MulFixedPoint15(times_128, luma_gain), luma_offset);
  };

  const int samples = format.chroma_x.SampleCount(format.size.width);
  const int last_row = format.chroma_y.SampleCount(format.size.height) - 1;
  const int begin = std::max(source.left / 2 - 1, 0);
  const int end = std::min((source.left + source.width) / 2 + 2, samples);
  // Each row repeats its first and last sample once.
  std::vector<int16_t> rows(2 * static_cast<size_t>(samples + 2));
  int16_t* const u = &rows[1];
  int16_t* const v = &rows[samples + 3];
  const Blend blends[3] = {{format.chroma_x, 0}, {format.chroma_x, 1}, {format.chroma_x, 2}};

  // Converts whole vectors of pixels from column `left` on.
  const auto convert = [&](const uint8_t* luma, int left, int count, uint8_t* out) HWY_ATTR {
    const Blend& even = blends[left % 2];
    const Blend& odd = blends[left % 2 + 1];
    const Vector sixteen = hn::Set(kWords, 16);
    const Vector even_right = hn::Set(kWords, even.weight);
    const Vector odd_right = hn::Set(kWords, odd.weight);
    const Vector even_left = hn::Sub(sixteen, even_right);
    const Vector odd_left = hn::Sub(sixteen, odd_right);
    const int even_at = left / 2 + even.below;
    const int odd_at = left / 2 + odd.below;
    for (int64_t i = 0; 2 * (i + kLanes) <= count; i += kLanes) {
      const Vector pairs = hn::BitCast(kWords, hn::LoadU(kBytes, luma + left + 2 * i));
      const Vector mask = hn::Set(kWords, 255 << 7);
      const Vector y0 = luma_term(hn::And(hn::ShiftLeft<7>(pairs), mask));
      const Vector y1 = luma_term(hn::And(hn::ShiftRight<1>(pairs), mask));
      const Vector u0 = BlendColumns(u + even_at + i, even_left, even_right);
      const Vector u1 = BlendColumns(u + odd_at + i, odd_left, odd_right);
      const Vector v0 = BlendColumns(v + even_at + i, even_left, even_right);
      const Vector v1 = BlendColumns(v + odd_at + i, odd_left, odd_right);
      const auto add = [](Vector sum, Vector chroma, Vector gain) HWY_ATTR {
        return hn::SaturatedAdd(sum, hn::MulFixedPoint15(chroma, gain));
      };
      hn::StoreInterleaved3(
          Merge(add(y0, v0, red_v), add(y1, v1, red_v)),
          Merge(add(add(y0, u0, green_u), v0, green_v), add(add(y1, u1, green_u), v1, green_v)),
          Merge(add(y0, u0, blue_u), add(y1, u1, blue_u)), kBytes, out + 6 * i);
    }
  };

  for (int y = 0; y < source.height; ++y) {
    const Blend blend(format.chroma_y, source.top + y);
    for (int c = 1; c <= 2; ++c) {
      int16_t* const row = c == 1 ? u : v;
      BlendRows(planes[c].Row<uint8_t>(std::clamp(blend.below, 0, last_row)),
                planes[c].Row<uint8_t>(std::clamp(blend.below + 1, 0, last_row)), blend.weight,
                begin, end, row);
      row[-1] = row[0];
      row[samples] = row[samples - 1];
    }
    const auto* const luma = planes[0].Row<uint8_t>(source.top + y);
    auto* const out = output.Row<uint8_t>(y);
    convert(luma, source.left, source.width, out);
    if (const int tail = source.width - 2 * kLanes; source.width % (2 * kLanes) != 0) {
      convert(luma, source.left + tail, 2 * kLanes, out + 3 * tail);
    }
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(Convert);

bool CanConvertDirectly(const ImageFormat& format, const PixelRecipe& recipe) {
  const PixelRecipe plain;
  return format.type == SampleType::kUint8 && format.chroma_x.shift == 1 &&
         format.chroma_y.shift <= 1 && recipe.dtype == DType::kUint8 &&
         recipe.scale == plain.scale && recipe.bias == plain.bias && !recipe.resizes() &&
         recipe.window.size() == recipe.resized &&
         format.orientation.Apply(recipe.resized).width >= 32;
}

void ConvertDirectly(const ImageFormat& format, const Rect& source, const Planes& planes,
                     const WindowView& output) {
  FF_REQUIRE(format.type == SampleType::kUint8 && format.chroma_x.shift == 1 &&
             output.interleaved());
  HWY_DYNAMIC_DISPATCH(Convert)(format, source, planes, output);
}

}  // namespace framefeed::kernels
#endif
