#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

namespace framefeed::internal {

// One change to a DiskCache, as its log stores it.
struct CacheRecord {
  // With this key, `offset` is the time of the last search for stale entries.
  static constexpr uint64_t kSweepKey = 0;

  uint64_t key = 0;
  uint64_t file = 0;  // A hash of the file that the entry was made from, with its version.
  int64_t offset = 0;
  uint32_t size = 0;  // 0 drops the key's entry.
  uint32_t checksum = 0;

  bool operator==(const CacheRecord&) const = default;
};

// Where a DiskCache's entries lie in its file of data, and which stretches of that are free. It is
// the sum of the log's records. After a lost record, entries may overlap; their checksums then
// fail, and they are replaced.
class CacheTable {
 public:
  // Any record is safe to apply.
  void Apply(const CacheRecord& record);

  // Null if there is none.
  const CacheRecord* Find(uint64_t key) const;
  // Where an entry of this size would go: into the smallest gap that holds it, or else at the end.
  int64_t PlaceFor(uint32_t size) const;

  int64_t entries() const { return std::ssize(entries_); }
  int64_t end() const { return end_; }
  int64_t swept_at() const { return swept_at_; }
  // One for each entry, by offset. Applied to an empty table, they give the same entries.
  std::vector<CacheRecord> Records() const;

 private:
  void Free(int64_t start, int64_t end);
  void Occupy(int64_t start, int64_t end);
  // Removes the gaps that meet this stretch, and gives the stretch with them added.
  std::pair<int64_t, int64_t> TakeGapsAround(int64_t start, int64_t end);
  void AddGap(int64_t start, int64_t end);

  std::unordered_map<uint64_t, CacheRecord> entries_;
  std::map<int64_t, int64_t> gap_ends_;                 // By their starts.
  std::set<std::pair<int64_t, int64_t>> gaps_by_size_;  // With their starts.
  int64_t end_ = 0;
  int64_t swept_at_ = 0;
};

}  // namespace framefeed::internal
