#include "framefeed/kernels/color_mix.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/color_mix.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"
// It needs both of those before it.
#include "framefeed/kernels/store-inl.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void MixLevels(const ColorMatrix matrix, uint8_t* red, int64_t plane, int64_t count) {
  const hn::ScalableTag<float> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const hn::Rebind<uint8_t, decltype(floats)> levels;
  for (int64_t i = 0; i < count; i += hn::MaxLanes(floats)) {
    const auto r = Widened<uint8_t>(floats, LoadUpTo(levels, red + i, count - i));
    const auto g = Widened<uint8_t>(floats, LoadUpTo(levels, red + plane + i, count - i));
    const auto b = Widened<uint8_t>(floats, LoadUpTo(levels, red + 2 * plane + i, count - i));
    HWY_UNROLL(3)
    for (int c = 0; c < 3; ++c) {
      const ChannelValues& gain = matrix.gain[c];
      auto level = hn::MulAdd(r, hn::Set(floats, gain[0]), hn::Set(floats, matrix.offset[c]));
      level = hn::MulAdd(g, hn::Set(floats, gain[1]), level);
      level = hn::MulAdd(b, hn::Set(floats, gain[2]), level);
      StoreUpTo(hn::DemoteTo(levels, hn::ConvertInRangeTo(ints, level)), levels,
                red + c * plane + i, count - i);
    }
  }
}

// A hue is measured in sixths of the circle times the pixel's chroma, which saves a division. All
// numbers have three bits after the point. `turn` is in sixths, with eleven bits after the point.
void TurnHueOfLevels(int16_t turn, uint8_t* red, int64_t plane, int64_t count) {
  const hn::ScalableTag<int16_t> words;
  const hn::RebindToUnsigned<decltype(words)> naturals;
  const hn::Rebind<uint8_t, decltype(words)> levels;
  for (int64_t i = 0; i < count; i += hn::MaxLanes(words)) {
    const auto r = hn::ShiftLeft<3>(hn::PromoteTo(words, LoadUpTo(levels, red + i, count - i)));
    const auto g =
        hn::ShiftLeft<3>(hn::PromoteTo(words, LoadUpTo(levels, red + plane + i, count - i)));
    const auto b =
        hn::ShiftLeft<3>(hn::PromoteTo(words, LoadUpTo(levels, red + 2 * plane + i, count - i)));
    const auto high = hn::Max(r, hn::Max(g, b));
    const auto chroma = hn::Sub(high, hn::Min(r, hn::Min(g, b)));
    const auto third = hn::Add(chroma, chroma);
    const auto two_thirds = hn::Add(third, third);
    const auto circle = hn::BitCast(naturals, hn::Add(two_thirds, third));
    const auto unless_red = hn::IfThenElse(hn::Eq(high, g), hn::Add(hn::Sub(b, r), third),
                                           hn::Add(hn::Sub(r, g), two_thirds));
    const auto hue = hn::IfThenElse(hn::Eq(high, r), hn::Sub(g, b), unless_red);
    const auto turned =
        hn::Add(hue, hn::MulFixedPoint15(hn::ShiftLeft<4>(chroma), hn::Set(words, turn)));
    // It counts from where a channel starts to fall below the highest one. Blue comes first.
    auto unwrapped = hn::Add(turned, chroma);
    HWY_UNROLL(3)
    for (int c = 2; c >= 0; --c) {
      // Without a sign, a difference that would be negative is never the smaller.
      auto wrapped = hn::BitCast(naturals, unwrapped);
      wrapped = hn::Min(wrapped, hn::Sub(wrapped, circle));
      const auto place = hn::BitCast(words, hn::Min(wrapped, hn::Sub(wrapped, circle)));
      const auto drop =
          hn::Clamp(hn::Min(place, hn::Sub(two_thirds, place)), hn::Zero(words), chroma);
      const auto level = hn::ShiftRight<3>(hn::Add(hn::Sub(high, drop), hn::Set(words, 4)));
      StoreUpTo(hn::DemoteTo(levels, level), levels, red + c * plane + i, count - i);
      unwrapped = hn::Add(unwrapped, third);
    }
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(MixLevels);
HWY_EXPORT(TurnHueOfLevels);

void MixChannels(const ColorMatrix& matrix, const LevelPlanes& frame, const Rect& wanted) {
  FF_REQUIRE(frame.channels == 3);
  const std::span<uint8_t> red = frame.Rows(0, wanted);
  HWY_DYNAMIC_DISPATCH(MixLevels)(matrix, red.data(), frame.area(), std::ssize(red));
}

void TurnHue(double turn, const LevelPlanes& frame, const Rect& wanted) {
  FF_REQUIRE(frame.channels == 3);
  const std::span<uint8_t> red = frame.Rows(0, wanted);
  const auto sixths = static_cast<int16_t>(std::lround((turn - std::floor(turn)) * (6 << 11)));
  HWY_DYNAMIC_DISPATCH(TurnHueOfLevels)(sixths, red.data(), frame.area(), std::ssize(red));
}

}  // namespace framefeed::kernels
#endif
