// Highway includes this file once for each target, so its guard toggles.
#if defined(FRAMEFEED_KERNELS_STORE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FRAMEFEED_KERNELS_STORE_INL_H_
#undef FRAMEFEED_KERNELS_STORE_INL_H_
#else
#define FRAMEFEED_KERNELS_STORE_INL_H_
#endif

#include "framefeed/kernels/element_types.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {

// Rounds a vector of floats to the nearest values of T, as lanes of Element<T>.
template <typename T, class V>
HWY_INLINE auto Narrowed(V floats) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Rebind<T, hn::DFromV<V>> narrow;
  if constexpr (hwy::IsSame<T, float>()) {
    return floats;
  } else if constexpr (hwy::IsSame<T, uint8_t>()) {
    return hn::DemoteTo(narrow, hn::NearestInt(floats));
  } else {
    return hn::BitCast(hn::Rebind<Element<T>, hn::DFromV<V>>(), hn::DemoteTo(narrow, floats));
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
