#include "framefeed/kernels/tone_map.h"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/tone_map.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;

// A function on [0, 1], interpolated from a table.
class Curve {
 public:
  explicit Curve(double (*function)(double)) {
    for (int i = 0; i < kSteps + 2; ++i)
      values_[i] = static_cast<float>(function(static_cast<double>(i) / kSteps));
  }

  HWY_INLINE Vector operator()(Vector x) const {
    const Vector at = hn::Mul(hn::Min(hn::Max(x, hn::Zero(kFloats)), hn::Set(kFloats, 1)),
                              hn::Set(kFloats, kSteps));
    const auto index = hn::ConvertInRangeTo(hn::RebindToSigned<Floats>(), at);
    const Vector below = hn::GatherIndex(kFloats, values_.data(), index);
    const Vector above = hn::GatherIndex(kFloats, values_.data() + 1, index);
    return hn::MulAdd(hn::Sub(at, hn::ConvertTo(kFloats, index)), hn::Sub(above, below), below);
  }

 private:
  static constexpr int kSteps = 1024;
  std::array<float, kSteps + 2> values_;
};

double PqLight(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  return 10000 / kWhiteNits *
         std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                  1 / 0.1593017578125);
}

double HlgSceneLight(double signal) {
  return signal <= 0.5 ? signal * signal / 3
                       : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

Vector Dot(const float (&weights)[3], Vector r, Vector g, Vector b) {
  return hn::MulAdd(
      r, hn::Set(kFloats, weights[0]),
      hn::MulAdd(g, hn::Set(kFloats, weights[1]), hn::Mul(b, hn::Set(kFloats, weights[2]))));
}

}  // namespace

void Map(HdrTransfer transfer, bool from_bt2020, float* rgb, int64_t stride) {
  // Making the tables takes about as long as mapping a small picture, so they are kept.
  static const Curve pq_light(PqLight);
  static const Curve hlg_light(HlgSceneLight);
  const Curve& light = transfer == HdrTransfer::kPq ? pq_light : hlg_light;
  // These two take a square root, which flattens their steep start.
  static const Curve hlg_gain([](double root) { return kPeakLight * std::pow(root, 0.4); });
  static const Curve level([](double root) { return 255 * std::pow(root, 2 / 2.4); });
  const Vector knee = hn::Set(kFloats, kKneeLight);
  for (int64_t i = 0; i < stride; i += static_cast<int64_t>(hn::Lanes(kFloats))) {
    Vector c[3];
    for (int k = 0; k < 3; ++k)
      c[k] = light(hn::Mul(hn::LoadU(kFloats, rgb + k * stride + i), hn::Set(kFloats, 1 / 255.F)));
    const Vector gain =
        transfer == HdrTransfer::kPq
            ? hn::Set(kFloats, 1)
            : hlg_gain(hn::Sqrt(Dot({0.2627F, 0.6780F, 0.0593F}, c[0], c[1], c[2])));
    Vector linear[3];
    for (int k = 0; k < 3; ++k) {
      linear[k] = hn::Mul(
          gain, from_bt2020 ? hn::ZeroIfNegative(Dot(kBt2020ToBt709[k], c[0], c[1], c[2])) : c[k]);
    }
    const Vector largest = hn::Max(hn::Max(linear[0], linear[1]), hn::Max(linear[2], knee));
    const Vector excess =
        hn::Min(hn::Sub(largest, knee), hn::Set(kFloats, kPeakLight - kKneeLight));
    const Vector bend =
        hn::MulAdd(excess, hn::Set(kFloats, 1 / (1 - kKneeLight) - 1 / (kPeakLight - kKneeLight)),
                   hn::Set(kFloats, 1));
    const Vector ratio = hn::Div(hn::Add(knee, hn::Div(excess, bend)), largest);
    for (int k = 0; k < 3; ++k)
      hn::StoreU(level(hn::Sqrt(hn::Mul(linear[k], ratio))), kFloats, rgb + k * stride + i);
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(Map);

void ToneMap(HdrTransfer transfer, bool from_bt2020, float* rgb, int64_t stride) {
  HWY_DYNAMIC_DISPATCH(Map)(transfer, from_bt2020, rgb, stride);
}

}  // namespace framefeed::kernels
#endif
