#include "framefeed/kernels/normal_noise.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/normal_noise.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// These need both of those before them.
#include "framefeed/kernels/store-inl.h"
#include "hwy/contrib/math/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
using Bits = hn::Vec<hn::RebindToUnsigned<Floats>>;
constexpr Floats kFloats;
constexpr hn::RebindToUnsigned<Floats> kBits;
constexpr hn::RebindToSigned<Floats> kInts;

HWY_INLINE Vector All(float value) { return hn::Set(kFloats, value); }

// MurmurHash3's last step, in which each bit of the input affects each bit of the result.
HWY_INLINE Bits Scrambled(Bits bits, uint32_t key) {
  bits = hn::Xor(bits, hn::Set(kBits, key));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(kBits, 0x85ebca6b));
  bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<13>(bits)), hn::Set(kBits, 0xc2b2ae35));
  return hn::Xor(bits, hn::ShiftRight<16>(bits));
}

// The result lies between 0 and 1, and is neither.
HWY_INLINE Vector Uniform(Bits bits) {
  const Vector step = hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<9>(bits)));
  return hn::MulAdd(step, All(0x1p-23F), All(0x1p-24F));
}

HWY_INLINE void AddTo(Vector noise, bool clip, float* values, int64_t count) {
  const Vector sum = hn::Add(LoadUpTo(kFloats, values, count), noise);
  StoreUpTo(clip ? hn::Clamp(sum, All(0), All(1)) : sum, kFloats, values, count);
}

HWY_INLINE void AddTo(Vector noise, bool clip, uint8_t* values, int64_t count) {
  const hn::Rebind<uint8_t, Floats> levels;
  const auto sum = hn::Add(hn::PromoteTo(kInts, LoadUpTo(levels, values, count)),
                           hn::ConvertInRangeTo(kInts, hn::Mul(noise, All(255))));
  StoreUpTo(hn::DemoteTo(levels, clip ? sum : hn::And(sum, hn::Set(kInts, 255))), levels, values,
            count);
}

// Box and Muller's method makes two independent draws at once. One goes to each half of the values.
template <typename T>
void AddNoiseAs(const NormalNoise noise, T* values, int64_t count) {
  const auto low_key = static_cast<uint32_t>(noise.key);
  const auto high_key = static_cast<uint32_t>(noise.key >> 32);
  const int64_t half = (count + 1) / 2;
  for (int64_t i = 0; i < half; i += hn::MaxLanes(kFloats)) {
    const Bits place = Scrambled(hn::Iota(kBits, static_cast<uint32_t>(i)), low_key);
    const Vector logarithm = hn::Log(kFloats, Uniform(Scrambled(place, high_key)));
    const Vector radius = hn::Mul(hn::Sqrt(hn::Mul(logarithm, All(-2))), All(noise.sigma));
    const Vector angle =
        hn::Mul(Uniform(Scrambled(place, ~high_key)), All(2 * std::numbers::pi_v<float>));
    Vector sine;
    Vector cosine;
    hn::SinCos(kFloats, angle, sine, cosine);
    AddTo(hn::MulAdd(radius, cosine, All(noise.mean)), noise.clip, values + i, half - i);
    AddTo(hn::MulAdd(radius, sine, All(noise.mean)), noise.clip, values + half + i,
          count - half - i);
  }
}

}  // namespace

void AddNoiseToLevels(const NormalNoise& noise, uint8_t* values, int64_t count) {
  AddNoiseAs(noise, values, count);
}

void AddNoiseToFloats(const NormalNoise& noise, float* values, int64_t count) {
  AddNoiseAs(noise, values, count);
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(AddNoiseToLevels);
HWY_EXPORT(AddNoiseToFloats);

void AddNoise(const NormalNoise& noise, std::span<uint8_t> values) {
  HWY_DYNAMIC_DISPATCH(AddNoiseToLevels)(noise, values.data(), std::ssize(values));
}

void AddNoise(const NormalNoise& noise, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(AddNoiseToFloats)(noise, values.data(), std::ssize(values));
}

}  // namespace framefeed::kernels
#endif
