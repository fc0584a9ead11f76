#include "framefeed/kernels/float_warp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/float_warp.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr int kLanes = hn::MaxLanes(kFloats);

// Where a vector of outputs comes from, along one axis.
struct Places {
  int32_t first[kLanes];   // The pixel under the place, or with several taps the centre before it.
  float fraction[kLanes];  // How far the place lies beyond that centre. It is -1 outside the frame.
};

// A float would misplace the taps of a large picture by more than 16 bits forgive, so the places
// are found as doubles.
template <int kTaps>
HWY_INLINE void FindPlaces(const Warp& warp, Size size, int x, int y, Places& across,
                           Places& down) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<int32_t, decltype(d)> ints;
  const hn::Rebind<float, decltype(d)> floats;
  const Matrix2x3& map = warp.to_source;
  for (int lane = 0; lane < kLanes; lane += kLanes / 2) {
    const auto centres = hn::Iota(d, x + lane + 0.5);
    const auto linear = [&](double per_x, double per_y, double constant) HWY_ATTR {
      return hn::Add(hn::Mul(centres, hn::Set(d, per_x)), hn::Set(d, per_y * (y + 0.5) + constant));
    };
    const auto divisor = linear(warp.divisor.per_x, warp.divisor.per_y, warp.divisor.constant);
    const auto note = [&](hn::Vec<decltype(d)> product, int length, Places& places) HWY_ATTR {
      const auto place = hn::Div(product, divisor);
      const auto inside = hn::And(hn::Ge(place, hn::Zero(d)), hn::Lt(place, hn::Set(d, length)));
      const auto shifted =
          hn::IfThenElseZero(inside, hn::Sub(place, hn::Set(d, kTaps > 1 ? 0.5 : 0)));
      const auto first = hn::Floor(shifted);
      hn::StoreU(hn::DemoteTo(ints, first), ints, places.first + lane);
      hn::StoreU(
          hn::DemoteTo(floats, hn::IfThenElse(inside, hn::Sub(shifted, first), hn::Set(d, -1))),
          floats, places.fraction + lane);
    };
    note(linear(map.xx, map.xy, map.x0), size.width, across);
    note(linear(map.yx, map.yy, map.y0), size.height, down);
  }
}

template <int kTaps>
struct AxisTaps {
  HWY_INLINE AxisTaps(const Places& places, int length, int stride) {
    const Vector one = hn::Set(kFloats, 1);
    const Vector t = hn::LoadU(kFloats, places.fraction);
    const Vector u = hn::Sub(one, t);
    inside = hn::Ge(t, hn::Zero(kFloats));
    if constexpr (kTaps == 1) {
      weights[0] = one;
    } else if constexpr (kTaps == 2) {
      weights[0] = u;
      weights[1] = t;
    } else {
      // Keys' cubic with a = -1.
      const Vector tu = hn::Mul(t, u);
      weights[0] = hn::Neg(hn::Mul(tu, u));
      weights[1] = hn::MulAdd(tu, u, u);
      weights[2] = hn::MulAdd(tu, t, t);
      weights[3] = hn::Neg(hn::Mul(tu, t));
    }
    for (int k = 0; k < kTaps; ++k) {
      const auto index = hn::Add(hn::LoadU(kInts, places.first), hn::Set(kInts, k - kTaps / 4));
      offsets[k] = hn::Mul(hn::Clamp(index, hn::Zero(kInts), hn::Set(kInts, length - 1)),
                           hn::Set(kInts, stride));
    }
  }

  HWY_INLINE Vector Add(int k, Vector values, Vector sum) const {
    return hn::IfThenElse(hn::Eq(weights[k], hn::Zero(kFloats)), sum,
                          hn::MulAdd(values, weights[k], sum));
  }

  Vector weights[kTaps];
  hn::Vec<Ints> offsets[kTaps];
  hn::Mask<Floats> inside;
};

template <int kTaps>
void WarpWith(const Warp& warp, Size size, std::span<const float> fill, const float* from,
              float* to) {
  const int64_t area = int64_t{size.height} * size.width;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; x += kLanes) {
      Places across;
      Places down;
      FindPlaces<kTaps>(warp, size, x, y, across, down);
      const AxisTaps<kTaps> columns(across, size.width, 1);
      const AxisTaps<kTaps> rows(down, size.height, size.width);
      for (int64_t c = 0; c < std::ssize(fill); ++c) {
        Vector sum = hn::Zero(kFloats);
        for (int i = 0; i < kTaps; ++i) {
          Vector row = hn::Zero(kFloats);
          for (int j = 0; j < kTaps; ++j) {
            const auto offsets = hn::Add(rows.offsets[i], columns.offsets[j]);
            row = columns.Add(j, hn::GatherIndex(kFloats, from + c * area, offsets), row);
          }
          sum = rows.Add(i, row, sum);
        }
        StoreUpTo(
            hn::IfThenElse(hn::And(rows.inside, columns.inside), sum, hn::Set(kFloats, fill[c])),
            kFloats, to + c * area + int64_t{y} * size.width + x, size.width - x);
      }
    }
  }
}

}  // namespace

void WarpPlanes(const Warp& warp, Size size, std::span<const float> fill, const float* from,
                float* to) {
  if (warp.taps == Warp::Taps::kOne) return WarpWith<1>(warp, size, fill, from, to);
  if (warp.taps == Warp::Taps::kTwo) return WarpWith<2>(warp, size, fill, from, to);
  WarpWith<4>(warp, size, fill, from, to);
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(WarpPlanes);

void WarpFloats(const Warp& warp, Size size, std::span<const float> fill, const float* from,
                float* to) {
  HWY_DYNAMIC_DISPATCH(WarpPlanes)(warp, size, fill, from, to);
}

}  // namespace framefeed::kernels
#endif
