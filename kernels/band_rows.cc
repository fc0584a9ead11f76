#include "framefeed/kernels/band_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/band_rows.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr hn::RebindToSigned<Floats> kInts;
constexpr int kLanes = hn::MaxLanes(kFloats);

template <typename T>
HWY_INLINE Vector LoadSamples(const std::byte* row, int x, int width) {
  const auto stored =
      LoadUpTo(hn::Rebind<T, Floats>(), reinterpret_cast<const T*>(row) + x, width - x);
  if constexpr (hwy::IsSame<T, int32_t>()) {
    return hn::ConvertTo(kFloats, stored);
  } else {
    return Widened<T>(kFloats, stored);
  }
}

template <typename T>
bool SumAs(const std::byte* top, int64_t stride, std::span<const float> weights, int width,
           float* HWY_RESTRICT sums) {
  // A product with 0 is 0 for a finite number, and NaN for any other.
  Vector probe = hn::Zero(kFloats);
  for (int x = 0; x < width; x += kLanes) {
    Vector sum = hn::Zero(kFloats);
    for (int64_t k = 0; k < std::ssize(weights); ++k) {
      if (hwy::IsSame<T, float>() && weights[k] == 0) continue;
      sum =
          hn::MulAdd(LoadSamples<T>(top + k * stride, x, width), hn::Set(kFloats, weights[k]), sum);
    }
    if constexpr (hwy::IsSame<T, float>()) probe = hn::Or(probe, hn::Mul(sum, hn::Zero(kFloats)));
    hn::StoreU(sum, kFloats, sums + x);
  }
  return hn::AllFalse(kFloats, hn::IsNaN(probe));
}

template <typename T>
HWY_INLINE auto Rounded(Vector values) {
  if constexpr (hwy::IsSame<T, int32_t>()) {
    return hn::NearestInt(values);
  } else if constexpr (hwy::IsSame<T, uint16_t>() || hwy::IsSame<T, int16_t>()) {
    return hn::BitCast(hn::Rebind<uint16_t, Floats>(),
                       hn::DemoteTo(hn::Rebind<T, Floats>(), hn::NearestInt(values)));
  } else {
    return Narrowed<T>(values);
  }
}

template <typename T>
void StoreAs(const float* row, int count, const ValueMap map, std::byte* output) {
  auto* const out = reinterpret_cast<Element<T>*>(output);
  const bool clamps = map.low < map.high;
  for (int x = 0; x < count; x += kLanes) {
    Vector values = hn::LoadU(kFloats, row + x);
    if (clamps) values = hn::Clamp(values, hn::Set(kFloats, map.low), hn::Set(kFloats, map.high));
    values = hn::MulAdd(values, hn::Set(kFloats, map.scale), hn::Set(kFloats, map.bias));
    StoreUpTo(Rounded<T>(values), hn::Rebind<Element<T>, Floats>(), out + x, count - x);
  }
}

}  // namespace

bool Sum(DType dtype, const std::byte* top, int64_t stride, std::span<const float> weights,
         int width, float* sums) {
  switch (dtype) {
    case DType::kUint8:
      return SumAs<uint8_t>(top, stride, weights, width, sums);
    case DType::kUint16:
      return SumAs<uint16_t>(top, stride, weights, width, sums);
    case DType::kInt16:
      return SumAs<int16_t>(top, stride, weights, width, sums);
    case DType::kInt32:
      return SumAs<int32_t>(top, stride, weights, width, sums);
    default:
      return SumAs<float>(top, stride, weights, width, sums);
  }
}

void Pick(const float* row, const int32_t* places, int count, float* picked) {
  for (int x = 0; x < count; x += kLanes)
    hn::StoreU(hn::GatherIndex(kFloats, row, hn::LoadU(kInts, places + x)), kFloats, picked + x);
}

void StoreValues(const float* row, int count, const ValueMap& map, DType dtype, std::byte* output) {
  switch (dtype) {
    case DType::kUint16:
      return StoreAs<uint16_t>(row, count, map, output);
    case DType::kInt16:
      return StoreAs<int16_t>(row, count, map, output);
    case DType::kInt32:
      return StoreAs<int32_t>(row, count, map, output);
    default:
      return WithElementType(
          dtype, [&]<typename T>(std::type_identity<T>) { StoreAs<T>(row, count, map, output); });
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(Sum);
HWY_EXPORT(Pick);
HWY_EXPORT(StoreValues);

bool SumRows(DType dtype, const std::byte* top, int64_t stride, std::span<const float> weights,
             int width, float* sums) {
  return HWY_DYNAMIC_DISPATCH(Sum)(dtype, top, stride, weights, width, sums);
}

void PickFromRow(const float* row, const int32_t* places, int count, float* picked) {
  HWY_DYNAMIC_DISPATCH(Pick)(row, places, count, picked);
}

void StoreRow(const float* row, int count, const ValueMap& map, DType dtype, std::byte* output) {
  HWY_DYNAMIC_DISPATCH(StoreValues)(row, count, map, dtype, output);
}

}  // namespace framefeed::kernels
#endif
