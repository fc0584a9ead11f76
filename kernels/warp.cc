#include "framefeed/kernels/warp.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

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

// Where a vector of neighbouring pixels comes from.
struct Origins {
  HWY_INLINE Origins(const Matrix2x3& to_source, Size size, int first_x, int row) {
    const auto [first_across, first_down] = to_source.Apply(first_x + 0.5, row + 0.5);
    x = hn::MulAdd(hn::Iota(kFloats, 0), All(to_source.xx), All(first_across));
    y = hn::MulAdd(hn::Iota(kFloats, 0), All(to_source.yx), All(first_down));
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
        pixels(std::make_unique_for_overwrite<int32_t[]>(
            static_cast<size_t>(stride) * (part.height + 2 * kMargin) + 4 * kLanes)) {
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
  std::unique_ptr<int32_t[]> pixels;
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

// The taps of a vector of pixels.
template <int kTaps>
struct Footprints {
  HWY_INLINE Footprints(const Origins& origins, const Interleaved& source) : source(source) {
    const Rect& part = source.part;
    Vector across[kTaps];
    const IntVector column = Locate<kTaps>(origins.x, part.left, part.width, across);
    const IntVector row = Locate<kTaps>(origins.y, part.top, part.height, down);
    hn::Store(hn::MulAdd(row, hn::Set(kInts, source.stride), column), kInts, offsets);
    const auto fixed = [&](int tap) HWY_ATTR {
      return hn::NearestInt(hn::Mul(across[tap], All(kWeightOne)));
    };
    HWY_UNROLL(2)
    for (int pair = 0; pair < kTaps / 2; ++pair) {
      pairs_across[pair] = hn::Or(hn::And(fixed(2 * pair), hn::Set(kInts, 0xffff)),
                                  hn::ShiftLeft<16>(fixed(2 * pair + 1)));
    }
  }

  // In each block of four lanes: the channels of that block's pixel number kPixel.
  template <int kPixel>
  HWY_INLINE IntVector Channels() const {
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
    return hn::ConvertInRangeTo(kInts, hn::MulAdd(sum, All(1 / kWeightOne), All(0.5)));
  }

  // A pixel of four bytes in each lane. Narrowing keeps the order within blocks.
  HWY_INLINE IntVector Pixels() const {
    const auto first = hn::ReorderDemote2To(kWords, Channels<0>(), Channels<1>());
    const auto second = hn::ReorderDemote2To(kWords, Channels<2>(), Channels<3>());
    return hn::BitCast(kInts, hn::ReorderDemote2To(kBytes, first, second));
  }

  const Interleaved& source;
  HWY_ALIGN int32_t offsets[kLanes];
  IntVector pairs_across[kTaps / 2];
  Vector down[kTaps];
};

template <int kTaps>
void Interpolate(const Warp warp, const LevelPlanes from, const LevelPlanes to, const Rect wanted) {
  const hn::RebindToUnsigned<Floats> pixels_tag;
  const hn::Rebind<uint8_t, Floats> levels_tag;
  const Interleaved source(from, warp.Reads(wanted, from.size));
  const IntVector fill = hn::Set(kInts, warp.fill[0] | warp.fill[1] << 8 | warp.fill[2] << 16);
  const int right = wanted.left + wanted.width;
  for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
    // Vectors start at the same columns whatever is wanted, and so round alike.
    for (int x = wanted.left / kLanes * kLanes; x < right; x += kLanes) {
      const Origins origins(warp.to_source, from.size, x, y);
      IntVector pixels = fill;
      if (!hn::AllFalse(kInts, origins.inside))
        pixels = hn::IfThenElse(origins.inside, Footprints<kTaps>(origins, source).Pixels(), fill);
      for (int c = 0; c < to.channels; ++c) {
        StoreUpTo(hn::TruncateTo(levels_tag, hn::BitCast(pixels_tag, pixels)), levels_tag,
                  to.Row(c, y) + x, to.size.width - x);
        pixels = hn::ShiftRight<8>(pixels);
      }
    }
  }
}

template <int kChannels>
void CopyNearest(const Warp warp, const LevelPlanes from, const LevelPlanes to, const Rect wanted) {
  const int right = wanted.left + wanted.width;
  std::vector<int32_t> buffer(right + kLanes);
  int32_t* const offsets = buffer.data();  // Each is -1 for a pixel that gets the fill.
  for (int y = wanted.top; y < wanted.top + wanted.height; ++y) {
    for (int x = wanted.left / kLanes * kLanes; x < right; x += kLanes) {
      const Origins origins(warp.to_source, from.size, x, y);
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

}  // namespace

void WarpFrame(const Warp& warp, const LevelPlanes& from, const LevelPlanes& to,
               const Rect& wanted) {
  switch (warp.taps) {
    case Warp::Taps::kOne:
      return (to.channels == 3 ? CopyNearest<3> : CopyNearest<1>)(warp, from, to, wanted);
    case Warp::Taps::kTwo:
      return Interpolate<2>(warp, from, to, wanted);
    case Warp::Taps::kFour:
      return Interpolate<4>(warp, from, to, wanted);
  }
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(WarpFrame);

Rect Warp::Reads(const Rect& wanted, Size size) const {
  constexpr double kReach = 3;  // The cubic's two pixels, and one for rounding.
  const auto centre =
      to_source.Apply(wanted.left + wanted.width / 2.0, wanted.top + wanted.height / 2.0);
  // Along one axis of the source: the first pixel read, and how many.
  const auto span = [&](double middle, double per_column, double per_row, int length) {
    const double half =
        (std::abs(per_column) * wanted.width + std::abs(per_row) * wanted.height) / 2;
    const double first = std::clamp<double>(std::floor(middle - half - kReach), 0, length - 1);
    const double end = std::clamp<double>(std::ceil(middle + half + kReach), first + 1, length);
    return std::pair(static_cast<int>(first), static_cast<int>(end - first));
  };
  const auto [left, width] = span(centre[0], to_source.xx, to_source.xy, size.width);
  const auto [top, height] = span(centre[1], to_source.yx, to_source.yy, size.height);
  return {top, left, height, width};
}

void Warp::Run(const LevelPlanes& from, const LevelPlanes& to, const Rect& wanted) const {
  HWY_DYNAMIC_DISPATCH(WarpFrame)(*this, from, to, wanted);
}

}  // namespace framefeed::kernels
#endif
