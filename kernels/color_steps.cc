#include "framefeed/kernels/color_steps.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/color_steps.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Floats>;
using Kind = ColorStep::Kind;
constexpr Floats kFloats;
constexpr hn::RebindToSigned<Floats> kInts;
constexpr int64_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector All(float value) { return hn::Set(kFloats, value); }

// Lanes from `count` on are neither read nor written.
template <typename T>
HWY_INLINE Vector Load(const T* from, int64_t count) {
  const hn::Rebind<T, Floats> d;
  const auto stored = count >= kLanes ? hn::LoadU(d, from) : hn::LoadN(d, from, count);
  if constexpr (hwy::IsFloat<T>()) {
    return stored;
  } else {
    return hn::ConvertTo(kFloats, hn::PromoteTo(kInts, stored));
  }
}

template <typename T>
HWY_INLINE void Store(Vector value, T* to, int64_t count) {
  const hn::Rebind<T, Floats> d;
  hn::Vec<decltype(d)> stored;
  if constexpr (hwy::IsFloat<T>()) {
    stored = value;
  } else {
    stored = hn::DemoteTo(d, hn::ConvertTo(kInts, value));
  }
  count >= kLanes ? hn::StoreU(stored, d, to) : hn::StoreN(stored, d, to, count);
}

template <typename T>
HWY_INLINE Vector Grey(Vector r, Vector g, Vector b) {
  const Vector grey =
      hn::Add(hn::Add(hn::Mul(r, All(0.299F)), hn::Mul(g, All(0.587F))), hn::Mul(b, All(0.114F)));
  return hwy::IsFloat<T>() ? grey : hn::Trunc(grey);
}

template <typename T>
float MeanGrey(const T* frame, int64_t area) {
  constexpr int64_t kRun = 4096;  // Short enough for a float's precision.
  double total = 0;
  for (int64_t start = 0; start < area; start += kRun) {
    Vector sum = All(0);
    for (int64_t i = start; i < std::min(start + kRun, area); i += kLanes) {
      const T* const at = frame + i;
      sum = hn::Add(sum, Grey<T>(Load(at, area - i), Load(at + area, area - i),
                                 Load(at + 2 * area, area - i)));
    }
    total += hn::ReduceSum(kFloats, sum);
  }
  return static_cast<float>(total / static_cast<double>(area));
}

HWY_INLINE void TurnHue(float turn, float rounding, Vector* rgb) {
  const Vector r = rgb[0], g = rgb[1], b = rgb[2];
  const Vector high = hn::Max(r, hn::Max(g, b));
  const Vector chroma = hn::Sub(high, hn::Min(r, hn::Min(g, b)));
  const auto red = hn::Eq(high, r);
  const auto green = hn::Eq(high, g);
  const Vector lean =
      hn::IfThenElse(red, hn::Sub(g, b), hn::IfThenElse(green, hn::Sub(b, r), hn::Sub(r, g)));
  // In sixths of the circle.
  const Vector hue = hn::Add(hn::Div(lean, hn::Max(chroma, All(1e-20F))),
                             hn::IfThenZeroElse(red, hn::IfThenElse(green, All(2), All(4))));
  for (int c = 0; c < 3; ++c) {
    Vector place = hn::Add(hue, All(6 * turn + static_cast<float>(5 - 2 * c)));
    place = hn::NegMulAdd(hn::Floor(hn::Mul(place, All(1.F / 6))), All(6), place);
    const Vector drop = hn::Clamp(hn::Min(place, hn::Sub(All(4), place)), All(0), All(1));
    rgb[c] = hn::Add(hn::NegMulAdd(chroma, drop, high), All(rounding));
  }
}

template <typename T>
void Apply(const ColorStep step, T* frame, int64_t area) {
  const Vector level = All(step.kind == Kind::kContrast ? MeanGrey(frame, area) : 0);
  const Vector peak = All(hwy::IsFloat<T>() ? 1 : 255);
  for (int64_t i = 0; i < area; i += kLanes) {
    T* const at = frame + i;
    Vector rgb[3] = {Load(at, area - i), Load(at + area, area - i), Load(at + 2 * area, area - i)};
    if (step.kind == Kind::kHue) {
      TurnHue(step.amount, hwy::IsFloat<T>() ? 0 : 0.5F, rgb);
    } else if (step.kind == Kind::kGrey) {
      rgb[0] = rgb[1] = rgb[2] = Grey<T>(rgb[0], rgb[1], rgb[2]);
    } else if (step.kind == Kind::kOneChannel) {
      rgb[0] = rgb[1] = rgb[2] = step.amount == 0 ? rgb[0] : step.amount == 1 ? rgb[1] : rgb[2];
    } else {
      const Vector other = step.kind == Kind::kSaturation ? Grey<T>(rgb[0], rgb[1], rgb[2]) : level;
      const Vector rest = hn::Mul(other, All(1 - step.amount));
      for (Vector& channel : rgb) {
        channel = hn::Clamp(hn::Add(hn::Mul(channel, All(step.amount)), rest), All(0), peak);
      }
    }
    for (int c = 0; c < 3; ++c) Store(rgb[c], at + c * area, area - i);
  }
}

}  // namespace

void ApplyToLevels(const ColorStep& step, uint8_t* frame, int64_t area) {
  Apply(step, frame, area);
}
void ApplyToFloats(const ColorStep& step, float* frame, int64_t area) { Apply(step, frame, area); }

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(ApplyToLevels);
HWY_EXPORT(ApplyToFloats);

void ApplyColorStep(const ColorStep& step, std::span<uint8_t> frame) {
  HWY_DYNAMIC_DISPATCH(ApplyToLevels)(step, frame.data(), std::ssize(frame) / 3);
}

void ApplyColorStep(const ColorStep& step, std::span<float> frame) {
  HWY_DYNAMIC_DISPATCH(ApplyToFloats)(step, frame.data(), std::ssize(frame) / 3);
}

}  // namespace framefeed::kernels
#endif
