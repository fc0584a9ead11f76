#include "framefeed/kernels/luma.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/luma.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
void Weigh(std::array<float, 3> weights, float offset, const T* rgb, T* grey, int64_t area) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<T, decltype(floats)> stored;
  for (int64_t i = 0; i < area; i += hn::MaxLanes(floats)) {
    auto sum = hn::Set(floats, offset);
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c) {
      const auto channel = Widened<T>(floats, LoadUpTo(stored, rgb + c * area + i, area - i));
      sum = hn::MulAdd(channel, hn::Set(floats, weights[c]), sum);
    }
    StoreUpTo(Narrowed<T>(hwy::IsFloat<T>() ? sum : hn::Floor(sum)), stored, grey + i, area - i);
  }
}

}  // namespace

// The weights have sixteen bits after the point, so floats hold the sums exactly.
void LumaOfLevels(const uint8_t* rgb, uint8_t* grey, int64_t area) {
  Weigh({19595 * 0x1p-16F, 38470 * 0x1p-16F, 7471 * 0x1p-16F}, 0.5F, rgb, grey, area);
}

void LumaOfFloats(std::array<float, 3> weights, const float* rgb, float* grey, int64_t area) {
  Weigh(weights, 0, rgb, grey, area);
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(LumaOfLevels);
HWY_EXPORT(LumaOfFloats);

void Luma(std::span<const uint8_t> rgb, std::span<uint8_t> grey) {
  FF_REQUIRE(rgb.size() == 3 * grey.size());
  HWY_DYNAMIC_DISPATCH(LumaOfLevels)(rgb.data(), grey.data(), std::ssize(grey));
}

void Luma(std::array<float, 3> weights, std::span<const float> rgb, std::span<float> grey) {
  FF_REQUIRE(rgb.size() == 3 * grey.size());
  HWY_DYNAMIC_DISPATCH(LumaOfFloats)(weights, rgb.data(), grey.data(), std::ssize(grey));
}

}  // namespace framefeed::kernels
#endif
