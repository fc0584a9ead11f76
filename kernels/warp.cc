#include "framefeed/kernels/warp.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "framefeed/kernels/zoom.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/warp.cc"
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
using IntVector = hn::Vec<Ints>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr hn::Repartition<int16_t, Floats> kWords;
constexpr hn::Repartition<uint8_t, Floats> kBytes;
constexpr int kLanes = hn::MaxLanes(kFloats);
constexpr int kMargin = 2;             // How far taps reach beyond the frame.
constexpr float kWeightOne = 1 << 14;  // Horizontal weights are 16-bit integers.

HWY_INLINE Vector All(double value) { return hn::Set(kFloats, static_cast<float>(value)); }

// Places are computed in double precision for the first pixel of each run, and as floats from
// there. A run is as long with AVX-512 as with AVX2, so that both round alike.
constexpr int kRun = std::min(kLanes, 8);

// A number that grows by `step` from pixel to pixel, from its values at the start of two runs.
HWY_INLINE Vector AlongRuns(double lower, double upper, double step) {
  const Vector starts =
      kLanes == kRun ? All(lower) : hn::ConcatUpperLower(kFloats, All(upper), All(lower));
  const Vector steps =
      hn::ConvertTo(kFloats, hn::And(hn::Iota(kInts, 0), hn::Set(kInts, kRun - 1)));
  return hn::MulAdd(steps, All(step), starts);
}

// Where a vector of neighbouring pixels comes from.
struct Origins {
  // On NEON a defaulted constructor lacks the target that those of its vectors need.
  HWY_INLINE Origins() {}

  template <bool kDivides>
  HWY_INLINE void Find(const Warp& warp, Size size, int first_x, int row) {
    const auto lower = warp.to_source.Apply(first_x + 0.5, row + 0.5);
    const auto upper = warp.to_source.Apply(first_x + kRun + 0.5, row + 0.5);
    x = AlongRuns(lower[0], upper[0], warp.to_source.xx);
    y = AlongRuns(lower[1], upper[1], warp.to_source.yx);
    if constexpr (kDivides) {
      const Vector divisor =
          AlongRuns(warp.divisor.At(first_x + 0.5, row + 0.5),
                    warp.divisor.At(first_x + kRun + 0.5, row + 0.5), warp.divisor.per_x);
      // A pixel on the horizon comes from outside. Dividing would give it NaN, which no clamp
      // bounds.
      const auto on_horizon = hn::Eq(divisor, All(0));
      x = hn::IfThenElse(on_horizon, All(-1), hn::Div(x, divisor));
      y = hn::IfThenElse(on_horizon, All(-1), hn::Div(y, divisor));
    }
    const auto within = hn::And(hn::Lt(x, All(size.width)), hn::Lt(y, All(size.height)));
    inside = hn::RebindMask(kInts, hn::And(hn::Ge(hn::Min(x, y), All(0)), within));
  }

  Vector x;
  Vector y;
  hn::Mask<Ints> inside;
};

// Part of a frame with four bytes to a pixel, so that one load gets a row of taps in all channels.
// The outermost pixels are repeated around it.
struct Interleaved {
  Interleaved(const LevelPlanes& frame, const Rect& part)
      : part(part),
        stride(part.width + 2 * kMargin),
        memory(std::make_unique_for_overwrite<int32_t[]>(
            static_cast<size_t>(stride) * (part.height + 2 * kMargin) + 5 * kLanes)),
        pixels(&memory[kLanes]) {
    for (int y = -kMargin; y < part.height + kMargin; ++y) {
      int32_t* const row = &pixels[int64_t{y + kMargin} * stride + kMargin];
      const auto plane = [&](int c) {
        return frame.Row(c % frame.channels, part.top + std::clamp(y, 0, part.height - 1)) +
               part.left;
      };
      const uint8_t* const planes[] = {plane(0), plane(1), plane(2)};
      for (int x = 0; x < part.width; x += 4 * kLanes) {
        hn::StoreInterleaved4(LoadUpTo(kBytes, planes[0] + x, part.width - x),
                              LoadUpTo(kBytes, planes[1] + x, part.width - x),
                              LoadUpTo(kBytes, planes[2] + x, part.width - x), hn::Zero(kBytes),
                              kBytes, reinterpret_cast<uint8_t*>(row + x));
      }
      std::fill_n(row - kMargin, kMargin, row[0]);
      std::fill_n(row + part.width, kMargin, row[part.width - 1]);
    }
  }

  Rect part;
  int stride;
  std::unique_ptr<int32_t[]> memory;  // With room for vectors that reach past either end.
  int32_t* pixels;
};

// The weights of the taps around places that lie `after` beyond a pixel's centre.
template <int kTaps>
HWY_INLINE void WeighTaps(Vector after, Vector* weights) {
  const Vector before = hn::Sub(All(1), after);
  if constexpr (kTaps == 2) {
    weights[0] = before;
    weights[1] = after;
  } else {
    const Vector bulge = hn::Mul(before, after);
    weights[0] = hn::Neg(hn::Mul(bulge, before));
    weights[3] = hn::Neg(hn::Mul(bulge, after));
    weights[1] = hn::Sub(before, weights[0]);
    weights[2] = hn::Sub(after, weights[3]);
  }
}

// Weighs the taps along one axis, and returns the first one's place in an Interleaved whose part
// has this start and length. Pixels that get the fill are kept in bounds.
template <int kTaps>
HWY_INLINE IntVector Locate(Vector place, int start, int length, Vector* weights) {
  const Vector from_centre = hn::Sub(place, All(0.5));
  const Vector pixel = hn::Floor(from_centre);
  WeighTaps<kTaps>(hn::Sub(from_centre, pixel), weights);
  const Vector bounded = hn::Clamp(pixel, All(start - 1), All(start + length - 1));
  const int taps_before = kTaps / 2 - 1;
  return hn::ConvertInRangeTo(kInts, hn::Add(bounded, All(kMargin - start - taps_before)));
}

// Fills each block of four lanes with four neighbouring pixels, from that block's first offset on.
template <class D>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const int32_t* pixels, const int32_t* offsets) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, pixels + offsets[0]);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBlocks(half, pixels, offsets + hn::MaxLanes(half)),
                       LoadBlocks(half, pixels, offsets));
  }
}

HWY_INLINE IntVector FixedPoint(Vector weight) {
  return NearestSmallInt(hn::Mul(weight, All(kWeightOne)));
}

// Rounds a sum that is kWeightOne times a level.
HWY_INLINE IntVector LevelOf(Vector sum) {
  return hn::ConvertInRangeTo(kInts, hn::MulAdd(sum, All(1 / kWeightOne), All(0.5)));
}

// The taps of a vector of pixels, for any warp.
template <int kTaps>
struct Footprints {
  HWY_INLINE Footprints() {}

  HWY_INLINE void Find(const Origins& origins, const Interleaved& source) {
    const Rect& part = source.part;
    Vector across[kTaps];
    const IntVector column = Locate<kTaps>(origins.x, part.left, part.width, across);
    const IntVector row = Locate<kTaps>(origins.y, part.top, part.height, down);
    hn::Store(hn::MulAdd(row, hn::Set(kInts, source.stride), column), kInts, offsets);
    HWY_UNROLL(2)
    for (int pair = 0; pair < kTaps / 2; ++pair) {
      pairs_across[pair] = hn::Or(hn::And(FixedPoint(across[2 * pair]), hn::Set(kInts, 0xffff)),
                                  hn::ShiftLeft<16>(FixedPoint(across[2 * pair + 1])));
    }
  }

  // In each block of four lanes: the channels of that block's pixel number kPixel.
  template <int kPixel>
  HWY_INLINE IntVector Channels(const Interleaved& source) const {
    // These put one channel of two neighbouring pixels side by side, as 16-bit numbers.
    constexpr uint8_t kZero = 0x80;
    const hn::Vec<decltype(kBytes)> first_pair = hn::Dup128VecFromValues(
        kBytes, 0, kZero, 4, kZero, 1, kZero, 5, kZero, 2, kZero, 6, kZero, 3, kZero, 7, kZero);
    const hn::Vec<decltype(kBytes)> pickers[] = {first_pair,
                                                 hn::Add(first_pair, hn::Set(kBytes, 8))};
    Vector sum = All(0);
    HWY_UNROLL(4)
    for (int row = 0; row < kTaps; ++row) {
      const auto taps = hn::BitCast(
          kBytes,
          LoadBlocks(kInts, &source.pixels[int64_t{row} * source.stride], offsets + kPixel));
      IntVector along_row = hn::Zero(kInts);
      HWY_UNROLL(2)
      for (int pair = 0; pair < kTaps / 2; ++pair) {
        const auto levels = hn::BitCast(kWords, hn::TableLookupBytesOr0(taps, pickers[pair]));
        const auto weights = hn::BitCast(kWords, hn::Broadcast<kPixel>(pairs_across[pair]));
        along_row = hn::Add(along_row, hn::WidenMulPairwiseAdd(kInts, levels, weights));
      }
      sum = hn::MulAdd(hn::ConvertTo(kFloats, along_row), hn::Broadcast<kPixel>(down[row]), sum);
    }
    return LevelOf(sum);
  }

  // A pixel of four bytes in each lane. Narrowing keeps the order within blocks.
  HWY_INLINE IntVector Pixels(const Origins&, const Interleaved& source) const {
    const auto first = hn::ReorderDemote2To(kWords, Channels<0>(source), Channels<1>(source));
    const auto second = hn::ReorderDemote2To(kWords, Channels<2>(source), Channels<3>(source));
    return hn::BitCast(kInts, hn::ReorderDemote2To(kBytes, first, second));
  }

  HWY_ALIGN int32_t offsets[kLanes];
  IntVector pairs_across[kTaps / 2];
  Vector down[kTaps];
};

// The same for a shear or a shift, which lands on the centres of pixels along the other axis. Only
// one line of taps has weight then, and neighbouring pixels mostly have neighbouring taps, which
// one load gets. The results are exactly those of Footprints.
template <int kTaps, bool kIsAcross>
struct Lines {
  HWY_INLINE Lines() {}

  HWY_INLINE void Find(const Origins& origins, const Interleaved& source) {
    const Rect& part = source.part;
    const IntVector column = kIsAcross ? Locate<kTaps>(origins.x, part.left, part.width, weights)
                                       : LocateCentre(origins.x, part.left, part.width);
    const IntVector row = kIsAcross ? LocateCentre(origins.y, part.top, part.height)
                                    : Locate<kTaps>(origins.y, part.top, part.height, weights);
    HWY_UNROLL(4)
    for (int k = 0; k < kTaps; ++k) {
      weights[k] = kIsAcross ? hn::ConvertTo(kFloats, FixedPoint(weights[k]))
                             : hn::Mul(weights[k], All(kWeightOne));
    }
    const IntVector first_taps = hn::MulAdd(row, hn::Set(kInts, source.stride), column);
    hn::Store(hn::Sub(first_taps, hn::Iota(kInts, 0)), kInts, starts);
  }

  static HWY_INLINE IntVector LocateCentre(Vector place, int start, int length) {
    const Vector bounded = hn::Clamp(place, All(start), All(start + length - 1));
    return hn::Add(hn::ConvertInRangeTo(kInts, bounded), hn::Set(kInts, kMargin - start));
  }

  template <int kChannel>
  HWY_INLINE IntVector Levels(const IntVector* taps) const {
    constexpr int32_t kZeros = ~0x7f7f7fff;  // An index with its top bit set gives 0.
    const IntVector picker =
        hn::Dup128VecFromValues(kInts, kZeros + kChannel, kZeros + kChannel + 4,
                                kZeros + kChannel + 8, kZeros + kChannel + 12);
    Vector sum = All(0);
    HWY_UNROLL(4)
    for (int k = 0; k < kTaps; ++k)
      sum = hn::MulAdd(hn::ConvertTo(kFloats, hn::TableLookupBytesOr0(taps[k], picker)), weights[k],
                       sum);
    return LevelOf(sum);
  }

  HWY_INLINE IntVector Pixels(const Origins& origins, const Interleaved& source) const {
    const int64_t step = kIsAcross ? 1 : source.stride;
    IntVector taps[kTaps];
    HWY_UNROLL(4)
    for (int k = 0; k < kTaps; ++k) taps[k] = hn::Zero(kInts);
    for (auto waiting = origins.inside; !hn::AllFalse(kInts, waiting);) {
      const int32_t start = starts[hn::FindKnownFirstTrue(kInts, waiting)];
      const auto served = hn::Eq(hn::Load(kInts, starts), hn::Set(kInts, start));
      HWY_UNROLL(4)
      for (int k = 0; k < kTaps; ++k)
        taps[k] =
            hn::IfThenElse(served, hn::LoadU(kInts, source.pixels + start + k * step), taps[k]);
      waiting = hn::AndNot(served, waiting);
    }
    const IntVector blue = Levels<2>(taps);
    const auto by_channel =
        hn::ReorderDemote2To(kBytes, hn::ReorderDemote2To(kWords, Levels<0>(taps), Levels<1>(taps)),
                             hn::ReorderDemote2To(kWords, blue, blue));
    const auto by_pixel =
        hn::Dup128VecFromValues(kBytes, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return hn::BitCast(kInts, hn::TableLookupBytes(by_channel, by_pixel));
  }

  Vector weights[kTaps];  // Times kWeightOne.
  // Where a load must start to put each pixel's first tap into its lane.
  HWY_ALIGN int32_t starts[kLanes];
};

// Writes a vector of pixels with four bytes each.
HWY_INLINE void StorePixels(IntVector pixels, const LevelPlanes& to, int x, int y) {
  const hn::RebindToUnsigned<Floats> pixels_tag;
  const hn::Rebind<uint8_t, Floats> levels_tag;
  HWY_UNROLL(3)
  for (int c = 0; c < 3; ++c, pixels = hn::ShiftRight<8>(pixels)) {
    if (c == to.channels) break;
    StoreUpTo(hn::TruncateTo(levels_tag, hn::BitCast(pixels_tag, pixels)), levels_tag,
              to.Row(c, y) + x, to.size.width - x);
  }
}

// `Taps` is Footprints or Lines. From a place to its pixel is a longer chain of steps than a CPU
// can overlap with the next one, so each of its three parts is a loop over several vectors.
template <class Taps, bool kDivides = false>
void Interpolate(const Warp warp, const LevelPlanes from, const LevelPlanes to, const Rect wanted) {
  constexpr int kVectors = 16;
  const Interleaved source(from, warp.Reads(wanted, from.size));
  const IntVector fill = hn::Set(kInts, warp.fill[0] | warp.fill[1] << 8 | warp.fill[2] << 16);
  const int right = wanted.left + wanted.width;
  Origins origins[kVectors];
  Taps taps[kVectors];
  for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
    // Runs start at the same columns whatever is wanted, and so round alike.
    for (int x = wanted.left / kRun * kRun; x < right; x += kVectors * kLanes) {
      const int count = std::min(kVectors, (right - x + kLanes - 1) / kLanes);
      for (int i = 0; i < count; ++i)
        origins[i].template Find<kDivides>(warp, from.size, x + i * kLanes, y);
      for (int i = 0; i < count; ++i) {
        if (!hn::AllFalse(kInts, origins[i].inside)) taps[i].Find(origins[i], source);
      }
      for (int i = 0; i < count; ++i) {
        IntVector pixels = fill;
        if (!hn::AllFalse(kInts, origins[i].inside))
          pixels = hn::IfThenElse(origins[i].inside, taps[i].Pixels(origins[i], source), fill);
        StorePixels(pixels, to, x + i * kLanes, y);
      }
    }
  }
}

template <int kTaps>
auto InterpolatorFor(const Warp& warp) {
  if (warp.divisor != Divisor()) return &Interpolate<Footprints<kTaps>, true>;
  const Matrix2x3& map = warp.to_source;
  const bool keeps_scale = map.xx == 1 && map.yy == 1;
  if (keeps_scale && map.yx == 0 && map.y0 == std::floor(map.y0))
    return &Interpolate<Lines<kTaps, true>>;
  if (keeps_scale && map.xy == 0 && map.x0 == std::floor(map.x0))
    return &Interpolate<Lines<kTaps, false>>;
  return &Interpolate<Footprints<kTaps>>;
}

template <int kChannels, bool kDivides>
void CopyNearest(const Warp warp, const LevelPlanes from, const LevelPlanes to, const Rect wanted) {
  const int right = wanted.left + wanted.width;
  std::vector<int32_t> buffer(right + kLanes);
  int32_t* const offsets = buffer.data();  // Each is -1 for a pixel that gets the fill.
  for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
    for (int x = wanted.left / kRun * kRun; x < right; x += kLanes) {
      Origins origins;
      origins.Find<kDivides>(warp, from.size, x, y);
      const IntVector offset =
          hn::MulAdd(hn::ConvertTo(kInts, origins.y), hn::Set(kInts, from.size.width),
                     hn::ConvertTo(kInts, origins.x));
      hn::StoreU(hn::IfThenElse(origins.inside, offset, hn::Set(kInts, -1)), kInts, offsets + x);
    }
    const uint8_t* const source = from.data;
    const int64_t plane = from.area();
    uint8_t* const out = to.Row(0, y);
    for (int x = wanted.left; x < right; ++x) {
      const int32_t offset = offsets[x];
      HWY_UNROLL(3)
      for (int c = 0; c < kChannels; ++c)
        out[c * plane + x] = offset < 0 ? warp.fill[c] : source[c * plane + offset];
    }
  }
}

template <int kChannels>
auto CopierFor(const Warp& warp) {
  return warp.divisor == Divisor() ? &CopyNearest<kChannels, false> : &CopyNearest<kChannels, true>;
}

}  // namespace

void WarpFrame(const Warp& warp, const LevelPlanes& from, const LevelPlanes& to,
               const Rect& wanted) {
  switch (warp.taps) {
    case Warp::Taps::kOne:
      return (to.channels == 3 ? CopierFor<3>(warp) : CopierFor<1>(warp))(warp, from, to, wanted);
    case Warp::Taps::kTwo:
      return InterpolatorFor<2>(warp)(warp, from, to, wanted);
    case Warp::Taps::kFour:
      return InterpolatorFor<4>(warp)(warp, from, to, wanted);
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(WarpFrame);

Rect Warp::Reads(const Rect& wanted, Size size) const {
  constexpr double kReach = 3;  // The cubic's two pixels, and one for rounding.
  const Homography map = {to_source, divisor};
  std::array<Homography::Point, 4> corners;
  for (int i = 0; i < 4; ++i) {
    const int x = wanted.left + (i % 2) * wanted.width;
    const int y = wanted.top + (i / 2) * wanted.height;
    // The corners bound nothing if the horizon passes between them.
    if (divisor.At(x, y) * divisor.At(wanted.left, wanted.top) <= 0)
      return {0, 0, size.height, size.width};
    corners[i] = map.Apply(x, y);
  }
  // Along one axis of the source: the first pixel read, and how many.
  const auto span = [&](int axis, int length) {
    const auto [least, most] =
        std::minmax({corners[0][axis], corners[1][axis], corners[2][axis], corners[3][axis]});
    const double first = std::clamp<double>(std::floor(least - kReach), 0, length - 1);
    const double end = std::clamp<double>(std::ceil(most + kReach), first + 1, length);
    return std::pair(static_cast<int>(first), static_cast<int>(end - first));
  };
  const auto [left, width] = span(0, size.width);
  const auto [top, height] = span(1, size.height);
  return {top, left, height, width};
}

void Warp::Run(const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted) const {
  // A shift along one axis has a short cut of its own.
  const bool scales = to_source.xx != 1 || to_source.yy != 1;
  if (taps == Taps::kTwo && divisor == Divisor() && scales && CanZoom(to_source))
    return Zoom(to_source, fill, from, to, wanted);
  HWY_DYNAMIC_DISPATCH(WarpFrame)(*this, from, to, wanted);
}

}  // namespace framefeed::kernels
#endif
