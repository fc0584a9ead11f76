#include "framefeed/kernels/level_table.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "framefeed/kernels/level_table.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace framefeed::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::ScalableTag<uint8_t>;
constexpr Bytes kBytes;
constexpr int64_t kLanes = hn::MaxLanes(kBytes);

// AVX-512 looks up among 128 bytes at once. Returns how many levels it has done, as does the next.
template <class D, HWY_IF_V_SIZE_D(D, 64)>
int64_t LookUpVectors(D d, const uint8_t* table, uint8_t* levels, int64_t count) {
  const hn::Vec<D> quarters[] = {hn::LoadU(d, table), hn::LoadU(d, table + 64),
                                 hn::LoadU(d, table + 128), hn::LoadU(d, table + 192)};
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    const auto level = hn::LoadU(d, levels + done);
    const auto index = hn::IndicesFromVec(d, hn::And(level, hn::Set(d, 127)));
    const auto dark = hn::TwoTablesLookupLanes(d, quarters[0], quarters[1], index);
    const auto bright = hn::TwoTablesLookupLanes(d, quarters[2], quarters[3], index);
    hn::StoreU(hn::IfThenElse(hn::TestBit(level, hn::Set(d, 128)), bright, dark), d, levels + done);
  }
  return done;
}

// A narrower vector looks up among 16 bytes, and gets 0 for a negative index. So each row of the
// table is stored as its difference from the row before, and a level collects those up to its own.
template <class D, HWY_IF_V_SIZE_LE_D(D, 32)>
int64_t LookUpVectors(D d, const uint8_t* table, uint8_t* levels, int64_t count) {
  // With 16 bytes it is no faster than the plain loop.
  if (kLanes < 32) return 0;
  const hn::RebindToSigned<D> signed_bytes;
  hn::Vec<D> changes[16];
  for (int row = 0; row < 16; ++row) {
    const auto before = row % 8 == 0 ? hn::Zero(d) : hn::LoadDup128(d, table + 16 * (row - 1));
    changes[row] = hn::Xor(hn::LoadDup128(d, table + 16 * row), before);
  }
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    const auto level = hn::LoadU(d, levels + done);
    auto index = hn::And(level, hn::Set(d, 127));
    auto dark = hn::Zero(d);
    auto bright = hn::Zero(d);
    HWY_UNROLL(8)
    for (int row = 0; row < 8; ++row) {
      dark = hn::Xor(dark, hn::TableLookupBytesOr0(changes[row], index));
      bright = hn::Xor(bright, hn::TableLookupBytesOr0(changes[8 + row], index));
      index = hn::Sub(index, hn::Set(d, 16));
    }
    const auto chosen =
        hn::IfNegativeThenElse(hn::BitCast(signed_bytes, level), hn::BitCast(signed_bytes, bright),
                               hn::BitCast(signed_bytes, dark));
    hn::StoreU(hn::BitCast(d, chosen), d, levels + done);
  }
  return done;
}

}  // namespace

void LookUpLevels(const LevelTable& table, uint8_t* levels, int64_t count) {
  for (int64_t i = LookUpVectors(kBytes, table.data(), levels, count); i < count; ++i)
    levels[i] = table[levels[i]];
}

LevelSummary SummarizeLevels(const uint8_t* levels, int64_t count) {
  const hn::Repartition<uint64_t, Bytes> totals;
  auto least = hn::Set(kBytes, 255);
  auto most = hn::Zero(kBytes);
  auto sums = hn::Zero(totals);
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const auto level = hn::LoadU(kBytes, levels + i);
    least = hn::Min(least, level);
    most = hn::Max(most, level);
    sums = hn::Add(sums, hn::SumsOf8(level));
  }
  LevelSummary summary = {hn::ReduceMin(kBytes, least), hn::ReduceMax(kBytes, most),
                          static_cast<int64_t>(hn::ReduceSum(totals, sums))};
  for (; i < count; ++i) {
    summary.least = std::min<int>(summary.least, levels[i]);
    summary.most = std::max<int>(summary.most, levels[i]);
    summary.sum += levels[i];
  }
  return summary;
}

}  // namespace framefeed::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framefeed::kernels {

HWY_EXPORT(LookUpLevels);
HWY_EXPORT(SummarizeLevels);

void LookUp(const LevelTable& table, std::span<uint8_t> levels) {
  HWY_DYNAMIC_DISPATCH(LookUpLevels)(table, levels.data(), std::ssize(levels));
}

LevelSummary Summarize(std::span<const uint8_t> levels) {
  return HWY_DYNAMIC_DISPATCH(SummarizeLevels)(levels.data(), std::ssize(levels));
}

// Neighbours often have one level. With counters of their own they need not wait for each other.
std::array<int64_t, 256> Histogram(std::span<const uint8_t> levels) {
  uint32_t counts[4][256] = {};
  size_t i = 0;
  for (; i + 4 <= levels.size(); i += 4) {
    ++counts[0][levels[i]];
    ++counts[1][levels[i + 1]];
    ++counts[2][levels[i + 2]];
    ++counts[3][levels[i + 3]];
  }
  for (; i < levels.size(); ++i) ++counts[0][levels[i]];
  std::array<int64_t, 256> totals = {};
  for (const auto& part : counts) {
    for (int level = 0; level < 256; ++level) totals[level] += part[level];
  }
  return totals;
}

}  // namespace framefeed::kernels
#endif
