#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/io/caches/cache_coverage.h"
#include "framefeed/io/caches/cache_entry.h"
#include "framefeed/io/caches/cache_log.h"
#include "framefeed/io/caches/file_lock.h"

namespace framefeed::internal {

// The store behind the config's `cache`: entries of bytes in one file of data, and a log of where
// they lie. Threads, processes and runs share it.
//
// What it gives is what was put under that very key, since each entry holds its key and checksums.
// Whatever goes wrong after opening, such as a kill, a full disk or damage, costs only entries. A
// full cache drops the entries of files that changed or went, and otherwise declines new ones:
// epochs are shuffled, so evicting would gain nothing.
class DiskCache {
 public:
  // An entry whose header is sound. It must not outlive its cache.
  class Entry {
   public:
    int parts() const { return static_cast<int>(parts_.size()); }
    int64_t SizeOf(int part) const { return parts_[part].size; }
    // Lets the disk fetch several parts at once.
    void WillRead(int part) const;
    // False if the part is damaged. Requires room of exactly its size.
    bool Read(int part, std::span<std::byte> bytes) const;
    std::optional<std::string> Read(int part) const;

   private:
    friend class DiskCache;

    const PrivateFile* data_ = nullptr;
    std::vector<EntryHeader::Part> parts_;
    std::vector<int64_t> offsets_;
  };

  // Each version of the format, and each user, has a folder of its own in `folder`. Without a size,
  // it may take half of the room that the disk has for it.
  static absl::StatusOr<std::shared_ptr<const DiskCache>> Open(const std::string& folder,
                                                               std::optional<int64_t> most_bytes);
  ~DiskCache() { ReportIfFull(1); }

  std::optional<Entry> Find(const CacheKey& key) const;
  // False if Put would decline, so that the entry need not be made.
  bool MayAdd(const CacheKey& key) const;
  // Adds or replaces an entry. False if it has no room, or cannot be written.
  bool Put(const CacheKey& key, std::span<const std::string_view> parts) const;
  // The same for an entry of one part.
  std::optional<std::string> FindWhole(const CacheKey& key) const;
  bool PutWhole(const CacheKey& key, std::string_view bytes) const { return Put(key, {&bytes, 1}); }
  // While it is held, others who want to make this entry wait, and can then find it.
  absl::StatusOr<FileLock> Claim(const CacheKey& key) const;
  // As CacheFolder's, for an entry of one part.
  absl::Status UseOrMake(const CacheKey& key, const std::function<bool(std::string_view)>& use,
                         const std::function<absl::StatusOr<std::string>()>& make) const;
  // The same for bytes that are always good.
  absl::StatusOr<std::string> FindOrMake(
      const CacheKey& key, const std::function<absl::StatusOr<std::string>()>& make) const;

  PerProcess<CacheCoverage>::Locked coverage() const { return coverage_.Lock(); }
  // Warns once if frames were declined. Call it when each rank has read its share of the dataset.
  void ReportIfFull(int ranks) const;
  bool is_full() const { return refusal_ != 0; }
  // Requires that it is.
  std::string WhyFull() const;
  // Of the entries and the gaps between them.
  int64_t used_bytes() const;

 private:
  // Values of `refusal_` besides those of errno.
  static constexpr int kAtItsSize = -1;
  static constexpr int kLocked = -2;

  DiskCache(std::string folder, PrivateFile data)
      : folder_(std::move(folder)), data_(std::move(data)) {}

  // Calls `use` with this process's log, unless that cannot be opened.
  void WithLog(const std::function<void(CacheLog&)>& use) const;
  std::optional<CacheRecord> RecordOf(const CacheKey& key, bool catches_up) const;
  std::optional<EntryHeader> HeaderAt(const CacheRecord& record, int64_t& header_bytes) const;
  // Sets the record's offset, and adds it to the log. Gives 0, or else why not.
  int Reserve(CacheRecord& record) const;
  void Drop(std::span<const CacheRecord> records) const;
  // Drops the entries of files that changed or went, unless a process has since this one opened.
  void Sweep() const;

  std::string folder_;
  PrivateFile data_;
  int64_t most_bytes_ = 0;
  int64_t opened_at_ = 0;
  PerProcess<std::optional<CacheLog>> log_;
  PerProcess<bool> has_swept_;
  PerProcess<CacheCoverage> coverage_;
  mutable std::atomic<int> refusal_ = 0;  // Why it takes no new entries, if so.
};

}  // namespace framefeed::internal
