#include "framefeed/kernels/row_packing.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/row_packing.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<uint8_t, 32>;
using Vector = hn::Vec<Bytes>;
constexpr Bytes kBytes;
constexpr int kLanes = hn::MaxLanes(kBytes);
constexpr int kBlock = 16;
static_assert(std::endian::native == std::endian::little);

// How to take a block of one width apart without a branch. Each residual gets the two bytes that
// hold it. One multiplication moves it to their top, and the high half of another brings it down
// with its sign.
struct Spreading {
  alignas(32) uint8_t bytes[2 * kBlock];
  int16_t up[kBlock];
  int16_t down[kBlock];
};

constexpr std::array<Spreading, 9> kSpreadings = [] {
  std::array<Spreading, 9> all = {};
  for (int width = 1; width <= 8; ++width) {
    for (int i = 0; i < kBlock; ++i) {
      const int last_bit = (i + 1) * width - 1;
      all[width].bytes[2 * i] = static_cast<uint8_t>(std::max(last_bit / 8 - 1, 0));
      all[width].bytes[2 * i + 1] = static_cast<uint8_t>(last_bit / 8);
      all[width].up[i] = static_cast<int16_t>(1 << (7 - last_bit % 8));
      all[width].down[i] = static_cast<int16_t>(1 << width);
    }
  }
  return all;
}();

// As many of a block's residuals as a vector of 16-bit numbers holds, from the `first` on.
HWY_INLINE auto Spread(const uint8_t* block, int width, int first) {
  const hn::Repartition<int16_t, Bytes> words;
  const Spreading& how = kSpreadings[width];
  const auto pairs = hn::BitCast(
      words,
      hn::TableLookupBytes(hn::LoadDup128(kBytes, block), hn::Load(kBytes, how.bytes + 2 * first)));
  return hn::MulHigh(hn::Mul(pairs, hn::Load(words, how.up + first)),
                     hn::Load(words, how.down + first));
}

// The running sums of residuals. `sum` is that of all earlier ones in every lane, and moves on.
template <class D, class Words>
HWY_INLINE hn::Vec<D> Summed(D d, Words first, Words second, hn::Vec<D>& sum) {
  auto sums = hn::BitCast(d, hn::OrderedDemote2To(hn::RebindToSigned<D>(), first, second));
  sums = hn::Add(sums, hn::ShiftLeftBytes<1>(d, sums));
  sums = hn::Add(sums, hn::ShiftLeftBytes<2>(d, sums));
  sums = hn::Add(sums, hn::ShiftLeftBytes<4>(d, sums));
  sums = hn::Add(sums, hn::ShiftLeftBytes<8>(d, sums));
  auto totals = hn::TableLookupBytes(sums, hn::Set(d, kBlock - 1));
  if constexpr (hn::MaxLanes(D()) > kBlock) {
    const auto swapped = hn::SwapAdjacentBlocks(totals);
    sums = hn::Add(sums, hn::ConcatUpperLower(d, swapped, hn::Zero(d)));
    totals = hn::Add(totals, swapped);
  }
  sums = hn::Add(sums, sum);
  sum = hn::Add(sum, totals);
  return sums;
}

// One component of a row. Returns the end of its bytes, or null if they are not valid.
const uint8_t* UnpackRow(const uint8_t* widths, const uint8_t* end, int pairs, const uint8_t* above,
                         uint8_t* row) {
  if (end - widths < pairs) return nullptr;
  const uint8_t* block = widths + pairs;
  Vector sum = hn::Zero(kBytes);
  for (int pair = 0; pair < pairs; ++pair) {
    const int first = widths[pair] & 15;
    const int second = widths[pair] >> 4;
    if (HWY_UNLIKELY(first > 8 || second > 8 || end - block < 2 * (first + second))) return nullptr;
    const uint8_t* const next = block + 2 * first;
    const auto store = [&](int x, auto a, auto b) HWY_ATTR {
      hn::StoreU(hn::Add(Summed(kBytes, a, b, sum), hn::LoadU(kBytes, above + x)), kBytes, row + x);
    };
    if constexpr (kLanes == kBlock) {
      store(2 * kBlock * pair, Spread(block, first, 0), Spread(block, first, 8));
      store(2 * kBlock * pair + kBlock, Spread(next, second, 0), Spread(next, second, 8));
    } else {
      store(2 * kBlock * pair, Spread(block, first, 0), Spread(next, second, 0));
    }
    block = next + 2 * second;
  }
  return block;
}

// Joins neighbouring fields, each in its own lane, in lanes of type Wide. Every byte of `widths`
// has the width of its block, and a field has that times half as many bits as Wide has bytes.
template <typename Wide, class V>
HWY_INLINE auto Joined(V fields, Vector widths) {
  const hn::Repartition<Wide, Bytes> d;
  constexpr int kHalf = 4 * sizeof(Wide);
  const auto wide = hn::BitCast(d, fields);
  const auto bits =
      hn::ShiftLeft<sizeof(Wide) / 4>(hn::And(hn::BitCast(d, widths), hn::Set(d, 255)));
  return hn::Or(hn::And(wide, hn::Set(d, (Wide{1} << kHalf) - 1)),
                hn::Shl(hn::ShiftRight<kHalf>(wide), bits));
}

// The width of each block, in all of its lanes.
HWY_INLINE Vector WidthsOf(Vector residuals) {
  const auto signs = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Bytes>(), residuals));
  Vector bits = hn::Xor(hn::Add(residuals, residuals), hn::BitCast(kBytes, signs));
  bits = hn::Or(bits, hn::CombineShiftRightBytes<8>(kBytes, bits, bits));
  bits = hn::Or(bits, hn::CombineShiftRightBytes<4>(kBytes, bits, bits));
  bits = hn::Or(bits, hn::CombineShiftRightBytes<2>(kBytes, bits, bits));
  bits = hn::Or(bits, hn::CombineShiftRightBytes<1>(kBytes, bits, bits));
  const Vector of_low =
      hn::Dup128VecFromValues(kBytes, 0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4);
  const Vector of_high =
      hn::Dup128VecFromValues(kBytes, 0, 5, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8);
  return hn::Max(hn::TableLookupBytes(of_low, hn::And(bits, hn::Set(kBytes, 15))),
                 hn::TableLookupBytes(of_high, hn::ShiftRight<4>(bits)));
}

// Appends a vector's blocks at `next`, and gives their widths, four bits each.
HWY_INLINE int PackBlocks(Vector residuals, uint8_t*& next) {
  const hn::Repartition<uint16_t, Bytes> words;
  const Vector widths = WidthsOf(residuals);
  const Vector masks = hn::TableLookupBytes(
      hn::Dup128VecFromValues(kBytes, 0, 1, 3, 7, 15, 31, 63, 127, 255, 0, 0, 0, 0, 0, 0, 0),
      widths);
  // Few processors shift lanes of 16 bits by different amounts, so the first join multiplies.
  const auto fields = hn::BitCast(words, hn::And(residuals, masks));
  const auto factors = hn::Add(hn::ShiftRight<8>(hn::BitCast(words, masks)), hn::Set(words, 1));
  const auto twos =
      hn::Or(hn::And(fields, hn::Set(words, 255)), hn::Mul(hn::ShiftRight<8>(fields), factors));
  alignas(kLanes) uint8_t eights[kLanes];
  alignas(kLanes) uint8_t widths_by_lane[kLanes];
  hn::Store(hn::BitCast(kBytes, Joined<uint64_t>(Joined<uint32_t>(twos, widths), widths)), kBytes,
            eights);
  hn::Store(widths, kBytes, widths_by_lane);
  int both = 0;
  for (int block = 0; block < kLanes; block += kBlock) {
    const int width = widths_by_lane[block];
    std::memcpy(next, eights + block, 8);
    std::memcpy(next + width, eights + block + 8, 8);
    next += 2 * width;
    both |= width << block / 4;
  }
  return both;
}

// Each lane's left neighbour, which for the first is the last of `before`.
template <class D>
HWY_INLINE hn::Vec<D> LeftOf(D d, hn::Vec<D> lanes, hn::Vec<D> before) {
  if constexpr (hn::MaxLanes(D()) > kBlock) before = hn::ConcatLowerUpper(d, lanes, before);
  return hn::CombineShiftRightBytes<kBlock - 1>(d, lanes, before);
}

// One component of a row. Returns the end of its bytes. `above` can be read up to the padded width,
// and so can `row` if `is_padded`.
uint8_t* PackRow(const uint8_t* row, const uint8_t* above, int width, bool is_padded,
                 uint8_t* widths) {
  const int pairs = (width + 2 * kBlock - 1) / (2 * kBlock);
  uint8_t* next = widths + pairs;
  Vector before = hn::Zero(kBytes);
  for (int pair = 0; pair < pairs; ++pair) {
    int both = 0;
    for (int first = 0; first < 2 * kBlock; first += kLanes) {
      const int x = 2 * kBlock * pair + first;
      const int count = std::max(width - x, 0);
      const Vector samples = HWY_LIKELY(count >= kLanes || is_padded)
                                 ? hn::LoadU(kBytes, row + x)
                                 : hn::LoadN(kBytes, row + x, count);
      const Vector steps = hn::Sub(samples, hn::LoadU(kBytes, above + x));
      Vector residuals = hn::Sub(steps, LeftOf(kBytes, steps, before));
      if (HWY_UNLIKELY(count < kLanes))
        residuals = hn::IfThenElseZero(hn::FirstN(kBytes, count), residuals);
      both |= PackBlocks(residuals, next) << first / 4;
      before = steps;
    }
    widths[pair] = static_cast<uint8_t>(both);
  }
  return next;
}

// The components of a row, each in a stretch of `padded` bytes.
void Split(const RowsShape& shape, const uint8_t* row, int padded, uint8_t* components) {
  const int count = shape.pixel_bytes;
  if (count == 1) return static_cast<void>(std::memcpy(components, row, shape.width));
  int x = 0;
  for (; count <= 3 && x + kLanes <= shape.width; x += kLanes) {
    Vector a, b, c;
    if (count == 2) {
      hn::LoadInterleaved2(kBytes, row + 2 * x, a, b);
    } else {
      hn::LoadInterleaved3(kBytes, row + 3 * x, a, b, c);
      a = hn::Sub(a, b);
      hn::StoreU(hn::Sub(c, b), kBytes, components + 2 * padded + x);
    }
    hn::StoreU(a, kBytes, components + x);
    hn::StoreU(b, kBytes, components + padded + x);
  }
  for (; x < shape.width; ++x) {
    for (int c = 0; c < count; ++c) {
      const int green = count == 3 && c != 1 ? row[3 * x + 1] : 0;
      components[c * padded + x] = static_cast<uint8_t>(row[count * x + c] - green);
    }
  }
}

// The inverse of Split for pixels of several bytes, with the padding.
void Interleave(int count, const uint8_t* components, int padded, uint8_t* row) {
  if (count > 3) {
    for (int x = 0; x < padded; ++x) {
      for (int c = 0; c < count; ++c) row[count * x + c] = components[c * padded + x];
    }
    return;
  }
  for (int x = 0; x < padded; x += kLanes) {
    const Vector a = hn::LoadU(kBytes, components + x);
    const Vector b = hn::LoadU(kBytes, components + padded + x);
    if (count == 2) {
      hn::StoreInterleaved2(a, b, kBytes, row + 2 * x);
    } else {
      const Vector c = hn::LoadU(kBytes, components + 2 * padded + x);
      hn::StoreInterleaved3(hn::Add(a, b), b, hn::Add(c, b), kBytes, row + 3 * x);
    }
  }
}

}  // namespace

int64_t Pack(const RowsShape& shape, const Plane& rows, uint8_t* packed) {
  const int padded = shape.padded_width();
  const size_t row_bytes = static_cast<size_t>(padded) * shape.pixel_bytes;
  std::vector<uint8_t> memory(2 * row_bytes);
  uint8_t* current = memory.data();
  uint8_t* above = current + row_bytes;
  uint8_t* next = packed;
  // A plane of bytes needs no copy, as the next row follows where its own ends.
  if (shape.pixel_bytes == 1 && rows.stride >= 2 * kBlock) {
    for (int y = 0; y < shape.height; ++y)
      next = PackRow(rows.Row<uint8_t>(y), y > 0 ? rows.Row<uint8_t>(y - 1) : above, shape.width,
                     y + 1 < shape.height, next);
    return next - packed;
  }
  for (int y = 0; y < shape.height; ++y, std::swap(current, above)) {
    Split(shape, rows.Row<uint8_t>(y), padded, current);
    for (size_t start = 0; start < row_bytes; start += padded)
      next = PackRow(current + start, above + start, shape.width, /*is_padded=*/true, next);
  }
  return next - packed;
}

bool Unpack(const RowsShape& shape, const uint8_t* next, const uint8_t* end, uint8_t* rows,
            int64_t stride) {
  const int padded = shape.padded_width();
  const int pairs = padded / (2 * kBlock);
  std::vector<uint8_t> components(static_cast<size_t>(padded) * shape.pixel_bytes);
  for (int y = 0; y < shape.height; ++y, rows += stride) {
    if (shape.pixel_bytes == 1) {
      next = UnpackRow(next, end, pairs, y == 0 ? components.data() : rows - stride, rows);
      if (next == nullptr) return false;
      continue;
    }
    for (size_t start = 0; start < components.size(); start += padded) {
      next = UnpackRow(next, end, pairs, &components[start], &components[start]);
      if (next == nullptr) return false;
    }
    Interleave(shape.pixel_bytes, components.data(), padded, rows);
  }
  return next == end;
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(Pack);
HWY_EXPORT(Unpack);

int64_t PackRows(const RowsShape& shape, const Plane& rows, std::byte* packed) {
  return HWY_DYNAMIC_DISPATCH(Pack)(shape, rows, reinterpret_cast<uint8_t*>(packed));
}

bool UnpackRows(const RowsShape& shape, std::span<const std::byte> packed, std::byte* rows,
                int64_t stride) {
  const auto* const first = reinterpret_cast<const uint8_t*>(packed.data());
  return HWY_DYNAMIC_DISPATCH(Unpack)(shape, first, first + packed.size(),
                                      reinterpret_cast<uint8_t*>(rows), stride);
}

}  // namespace framefeed::kernels
#endif
