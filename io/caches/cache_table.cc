#include "framefeed/io/caches/cache_table.h"

#include <algorithm>

namespace framefeed::internal {

void CacheTable::Apply(const CacheRecord& record) {
  constexpr int64_t kLastOffset = int64_t{1} << 56;
  if (record.key == CacheRecord::kSweepKey) {
    swept_at_ = record.offset;
    return;
  }
  if (const auto old = entries_.extract(record.key))
    Free(old.mapped().offset, old.mapped().offset + old.mapped().size);
  if (record.size == 0 || record.offset < 0 || record.offset > kLastOffset) return;
  entries_.emplace(record.key, record);
  Occupy(record.offset, record.offset + record.size);
}

const CacheRecord* CacheTable::Find(uint64_t key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

int64_t CacheTable::PlaceFor(uint32_t size) const {
  const auto gap = gaps_by_size_.lower_bound({size, 0});
  return gap == gaps_by_size_.end() ? end_ : gap->second;
}

std::vector<CacheRecord> CacheTable::Records() const {
  std::vector<CacheRecord> records;
  records.reserve(entries_.size());
  for (const auto& [key, record] : entries_) records.push_back(record);
  std::ranges::sort(records, {}, &CacheRecord::offset);
  return records;
}

void CacheTable::Free(int64_t start, int64_t end) {
  const auto [first, last] = TakeGapsAround(start, end);
  if (last < end_) return AddGap(first, last);
  end_ = std::min(end_, first);
}

void CacheTable::Occupy(int64_t start, int64_t end) {
  AddGap(end_, start);
  end_ = std::max(end_, end);
  const auto [first, last] = TakeGapsAround(start, end);
  AddGap(first, start);
  AddGap(end, last);
}

std::pair<int64_t, int64_t> CacheTable::TakeGapsAround(int64_t start, int64_t end) {
  auto gap = gap_ends_.upper_bound(start);
  if (gap != gap_ends_.begin() && std::prev(gap)->second >= start) --gap;
  for (; gap != gap_ends_.end() && gap->first <= end; gap = gap_ends_.erase(gap)) {
    start = std::min(start, gap->first);
    end = std::max(end, gap->second);
    gaps_by_size_.erase({gap->second - gap->first, gap->first});
  }
  return {start, end};
}

void CacheTable::AddGap(int64_t start, int64_t end) {
  if (start >= end) return;
  gap_ends_.emplace(start, end);
  gaps_by_size_.emplace(end - start, start);
}

}  // namespace framefeed::internal
