#include "framefeed/kernels/hsv.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/hsv.cc"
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
constexpr hn::RebindToSigned<Floats> kInts;
constexpr hn::Rebind<uint8_t, Floats> kLevels;
constexpr int64_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector All(float value) { return hn::Set(kFloats, value); }

HWY_INLINE Vector LoadLevels(const uint8_t* from, int64_t count) {
  return Widened<uint8_t>(kFloats, LoadUpTo(kLevels, from, count));
}

HWY_INLINE void StoreLevels(hn::Vec<decltype(kInts)> levels, uint8_t* to, int64_t count) {
  StoreUpTo(hn::DemoteTo(kLevels, levels), kLevels, to, count);
}

// The nearest integer to scale * part / whole, where scale / whole is first rounded to twelve bits
// after the point. Floats hold the product exactly.
HWY_INLINE auto Share(Vector part, Vector whole, float scale) {
  const Vector factor = hn::Round(hn::Div(All(scale * 4096), hn::Max(whole, All(1))));
  return hn::ShiftRight<12>(hn::ConvertInRangeTo(kInts, hn::MulAdd(part, factor, All(2048))));
}

}  // namespace

void RgbRowsToHsv(uint8_t* first, int64_t plane, int64_t count) {
  for (int64_t i = 0; i < count; i += kLanes) {
    uint8_t* const at = first + i;
    const Vector r = LoadLevels(at, count - i);
    const Vector g = LoadLevels(at + plane, count - i);
    const Vector b = LoadLevels(at + 2 * plane, count - i);
    const Vector high = hn::Max(r, hn::Max(g, b));
    const Vector chroma = hn::Sub(high, hn::Min(r, hn::Min(g, b)));
    // This is the hue in sixths of the circle, times the chroma.
    const Vector sixths =
        hn::IfThenElse(hn::Eq(high, r), hn::Sub(g, b),
                       hn::IfThenElse(hn::Eq(high, g), hn::MulAdd(chroma, All(2), hn::Sub(b, r)),
                                      hn::MulAdd(chroma, All(4), hn::Sub(r, g))));
    const auto hue = Share(sixths, chroma, kHueSteps / 6.F);
    StoreLevels(hn::IfNegativeThenElse(hue, hn::Add(hue, hn::Set(kInts, kHueSteps)), hue), at,
                count - i);
    StoreLevels(Share(chroma, high, 255), at + plane, count - i);
    StoreLevels(hn::ConvertInRangeTo(kInts, high), at + 2 * plane, count - i);
  }
}

void HsvRowsToRgb(uint8_t* first, int64_t plane, int64_t count) {
  for (int64_t i = 0; i < count; i += kLanes) {
    uint8_t* const at = first + i;
    const Vector sixths = hn::Mul(LoadLevels(at, count - i), All(6.F / kHueSteps));
    const Vector saturation = hn::Mul(LoadLevels(at + plane, count - i), All(1 / 255.F));
    const Vector value = hn::Mul(LoadLevels(at + 2 * plane, count - i), All(1 / 255.F));
    // A channel falls below the value by a share of the saturation that depends on the hue.
    const Vector drops[] = {hn::Min(hn::Sub(sixths, All(1)), hn::Sub(All(5), sixths)),
                            hn::Max(hn::Sub(All(1), sixths), hn::Sub(sixths, All(3))),
                            hn::Max(hn::Sub(All(3), sixths), hn::Sub(sixths, All(5)))};
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c) {
      const Vector kept = hn::NegMulAdd(saturation, hn::Clamp(drops[c], All(0), All(1)), All(1));
      StoreLevels(hn::ConvertInRangeTo(kInts, hn::Mul(hn::Mul(value, kept), All(255))),
                  at + c * plane, count - i);
    }
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(RgbRowsToHsv);
HWY_EXPORT(HsvRowsToRgb);

void RgbToHsv(const LevelPlanes& frame, const Rect& wanted) {
  FF_REQUIRE(frame.channels == 3);
  const std::span<uint8_t> rows = frame.Rows(0, wanted);
  HWY_DYNAMIC_DISPATCH(RgbRowsToHsv)(rows.data(), frame.area(), std::ssize(rows));
}

void HsvToRgb(const LevelPlanes& frame, const Rect& wanted) {
  FF_REQUIRE(frame.channels == 3);
  const std::span<uint8_t> rows = frame.Rows(0, wanted);
  HWY_DYNAMIC_DISPATCH(HsvRowsToRgb)(rows.data(), frame.area(), std::ssize(rows));
}

}  // namespace framefeed::kernels
#endif
