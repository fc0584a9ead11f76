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

// The reverse, which is exact.
template <typename T, class D, class V>
HWY_INLINE auto Widened(D floats, V stored) {
  namespace hn = hwy::HWY_NAMESPACE;
  if constexpr (hwy::IsSame<T, float>()) {
    return stored;
  } else if constexpr (hwy::IsInteger<T>()) {
    return hn::ConvertTo(floats, hn::PromoteTo(hn::RebindToSigned<D>(), stored));
  } else {
    return hn::PromoteTo(floats, hn::BitCast(hn::Rebind<T, D>(), stored));
  }
}

// As NearestInt, without its two instructions for floats beyond the range of integers.
template <class V>
HWY_INLINE auto NearestSmallInt(V floats) {
  namespace hn = hwy::HWY_NAMESPACE;
  return hn::ConvertInRangeTo(hn::RebindToSigned<hn::DFromV<V>>(), hn::Round(floats));
}

// Asks for the memory that a planar output reaches a few rows later. A batch is larger than the
// caches, and stores end in order, so one that waits for memory holds up the next row's work too.
HWY_INLINE void PrefetchAhead(const void* output) {
  constexpr uintptr_t kAhead = 2048;
  // The address may lie past the output's end, where no pointer may be made by adding.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(output) + kAhead));
}

// Lanes from `count` on are neither read nor written.
template <class D, typename T>
HWY_INLINE auto LoadUpTo(D d, const T* from, int64_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const bool is_whole = count >= static_cast<int64_t>(hn::Lanes(d));
  return HWY_LIKELY(is_whole) ? hn::LoadU(d, from) : hn::LoadN(d, from, count);
}

template <class V, class D, typename T>
HWY_INLINE void StoreUpTo(V values, D d, T* to, int64_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const bool is_whole = count >= static_cast<int64_t>(hn::Lanes(d));
  HWY_LIKELY(is_whole) ? hn::StoreU(values, d, to) : hn::StoreN(values, d, to, count);
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
