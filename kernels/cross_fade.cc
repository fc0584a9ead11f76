#include "framefeed/kernels/cross_fade.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/cross_fade.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
void CrossFadeAs(float share, Element<T>* first, Element<T>* second, int64_t count) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<Element<T>, decltype(floats)> stored;
  for (int64_t i = 0; i < count; i += hn::MaxLanes(floats)) {
    const auto a = Widened<T>(floats, LoadUpTo(stored, first + i, count - i));
    const auto b = Widened<T>(floats, LoadUpTo(stored, second + i, count - i));
    const auto moved = hn::Mul(hn::Sub(b, a), hn::Set(floats, share));
    StoreUpTo(Narrowed<T>(hn::Add(a, moved)), stored, first + i, count - i);
    StoreUpTo(Narrowed<T>(hn::Sub(b, moved)), stored, second + i, count - i);
  }
}

}  // namespace

void CrossFadeTensors(float share, const Tensor& first, const Tensor& second) {
  WithElementType(first.dtype(), [&]<typename T>(std::type_identity<T>) {
    CrossFadeAs<T>(share, first.values<Element<T>>().data(), second.values<Element<T>>().data(),
                   first.size());
  });
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(CrossFadeTensors);

void CrossFade(float share, const Tensor& first, const Tensor& second) {
  FF_REQUIRE(first.dtype() == second.dtype() && first.size() == second.size());
  HWY_DYNAMIC_DISPATCH(CrossFadeTensors)(share, first, second);
}

}  // namespace framefeed::kernels
#endif
