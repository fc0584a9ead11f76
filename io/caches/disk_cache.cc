#include "framefeed/io/caches/disk_cache.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/core/wall_clock.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/caches/stale_files.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

// Raise it when the log, the entries or the packed frames change.
constexpr int kFormatVersion = 1;

// What may still be written to a file's disk. A twentieth of the disk, up to 50 GB, is left free.
int64_t RoomBeside(const PrivateFile& file) {
  constexpr int64_t kMostLeftFree = 50'000'000'000;
  struct statvfs disk = {};
  if (fstatvfs(file.descriptor(), &disk) != 0 || disk.f_blocks == 0) return INT64_MAX / 2;
  const auto bytes = [&](uint64_t blocks) { return static_cast<int64_t>(blocks * disk.f_frsize); };
  return bytes(disk.f_bavail) - std::min(bytes(disk.f_blocks) / 20, kMostLeftFree);
}

// Large writes cost the system less for each byte.
std::vector<std::string_view> JoinedWhereAdjacent(std::span<const std::string_view> parts) {
  std::vector<std::string_view> joined;
  for (const std::string_view part : parts) {
    if (joined.empty() || joined.back().end() != part.begin()) {
      joined.push_back(part);
    } else {
      joined.back() = {joined.back().begin(), part.end()};
    }
  }
  return joined;
}

}  // namespace

void DiskCache::Entry::WillRead(int part) const {
  if (SizeOf(part) > 0)
    posix_fadvise(data_->descriptor(), offsets_[part], SizeOf(part), POSIX_FADV_WILLNEED);
}

bool DiskCache::Entry::Read(int part, std::span<std::byte> bytes) const {
  const WorkScope reading(Work::kReading);
  return data_->Read(offsets_[part], bytes) && ChecksumOf(bytes) == parts_[part].checksum;
}

std::optional<std::string> DiskCache::Entry::Read(int part) const {
  std::string bytes(SizeOf(part), '\0');
  if (!Read(part, std::as_writable_bytes(std::span(bytes)))) return std::nullopt;
  return bytes;
}

absl::StatusOr<std::shared_ptr<const DiskCache>> DiskCache::Open(
    const std::string& folder, std::optional<int64_t> most_bytes) {
  if (folder.empty() || IsUrl(folder)) return InvalidArgument("folder must be a folder on a disk");
  std::error_code ignored;
  const std::string own = std::filesystem::absolute(folder, ignored) /
                          absl::StrCat("v", kFormatVersion, "-user", geteuid());
  FF_RETURN_IF_ERROR(MakePrivateFolder(own));
  for (const char* name : {"/log", "/.locks"})
    FF_RETURN_IF_ERROR(PrivateFile::OpenOrCreate(own + name).status());
  FF_ASSIGN_OR_RETURN(PrivateFile data, PrivateFile::OpenOrCreate(own + "/data"));
  // A clip takes only some of an entry's frames, so reading ahead would waste the disk's time.
  posix_fadvise(data.descriptor(), 0, 0, POSIX_FADV_RANDOM);
  const int64_t half_of_room = (RoomBeside(data) + data.size()) / 2;
  const std::shared_ptr<DiskCache> cache(new DiskCache(own, std::move(data)));
  cache->most_bytes_ = most_bytes.value_or(half_of_room);
  cache->opened_at_ = NanosecondsNow();
  return cache;
}

void DiskCache::WithLog(const std::function<void(CacheLog&)>& use) const {
  const auto log = log_.Lock();
  if (!log->has_value()) {
    absl::StatusOr<PrivateFile> file = PrivateFile::OpenOrCreate(folder_ + "/log");
    if (!file.ok()) return;
    log->emplace(*std::move(file));
  }
  use(**log);
}

std::optional<CacheRecord> DiskCache::RecordOf(const CacheKey& key, bool catches_up) const {
  const uint64_t hash = key.place_hash();
  std::optional<CacheRecord> found;
  WithLog([&](CacheLog& log) {
    if (catches_up) log.CatchUp();
    if (const CacheRecord* record = log.table().Find(hash)) found = *record;
  });
  return found;
}

std::optional<EntryHeader> DiskCache::HeaderAt(const CacheRecord& record,
                                               int64_t& header_bytes) const {
  constexpr int64_t kUsualBytes = 1024;
  const WorkScope reading(Work::kReading);
  std::string start;
  const auto read = [&](int64_t count) {
    start.resize(count);
    return data_.Read(record.offset, std::as_writable_bytes(std::span(start)));
  };
  if (!read(std::min<int64_t>(record.size, kUsualBytes))) return std::nullopt;
  header_bytes = EntryHeader::SizeClaimedBy(start);
  if (header_bytes > std::min<int64_t>(record.size, EntryHeader::kMostBytes)) return std::nullopt;
  if (header_bytes > kUsualBytes && !read(header_bytes)) return std::nullopt;
  return EntryHeader::Parse(start);
}

std::optional<DiskCache::Entry> DiskCache::Find(const CacheKey& key) const {
  // Another process may have added or moved the entry since this one last read the log.
  for (const bool catches_up : {false, true}) {
    const std::optional<CacheRecord> record = RecordOf(key, catches_up);
    int64_t size = 0;
    std::optional<EntryHeader> header = record ? HeaderAt(*record, size) : std::nullopt;
    if (!header || header->key != key) continue;
    Entry entry;
    entry.data_ = &data_;
    entry.parts_ = std::move(header->parts);
    for (const EntryHeader::Part& part : entry.parts_)
      entry.offsets_.push_back(record->offset + std::exchange(size, size + part.size));
    if (size == record->size) return entry;
  }
  return std::nullopt;
}

std::optional<std::string> DiskCache::FindWhole(const CacheKey& key) const {
  const std::optional<Entry> entry = Find(key);
  return entry && entry->parts() == 1 ? entry->Read(0) : std::nullopt;
}

bool DiskCache::MayAdd(const CacheKey& key) const {
  return !is_full() || RecordOf(key, /*catches_up=*/false).has_value();
}

bool DiskCache::Put(const CacheKey& key, std::span<const std::string_view> parts) const {
  if (!MayAdd(key)) return false;
  const WorkScope writing(Work::kReading);
  EntryHeader header = {.key = key, .written = NanosecondsNow()};
  size_t size = 0;
  for (const std::string_view part : parts) {
    header.parts.push_back({static_cast<uint32_t>(part.size()), ChecksumOf(BytesOfText(part))});
    size += part.size();
  }
  const std::string start = header.Serialize();
  size += start.size();
  if (size > UINT32_MAX || start.size() > EntryHeader::kMostBytes) return false;

  CacheRecord record = {
      .key = key.place_hash(), .file = key.file_hash(), .size = static_cast<uint32_t>(size)};
  int refusal = Reserve(record);
  if (refusal == kAtItsSize || refusal == ENOSPC) {
    Sweep();
    refusal = Reserve(record);
  }
  if (refusal == kLocked) return false;
  // The header goes last, so that an entry which is being written cannot be found.
  const auto write = [&] {
    auto offset = record.offset + static_cast<int64_t>(start.size());
    for (const std::string_view part : JoinedWhereAdjacent(parts)) {
      if (!data_.Write(std::exchange(offset, offset + std::ssize(part)), BytesOfText(part)))
        return false;
    }
    return data_.Write(record.offset, BytesOfText(start));
  };
  if (refusal == 0 && write()) return true;
  refusal_ = refusal != 0 ? refusal : errno;
  if (refusal == 0) Drop({&record, 1});
  return false;
}

int DiskCache::Reserve(CacheRecord& record) const {
  int refusal = kLocked;
  const auto reserve = [&](CacheLog& log) {
    const CacheTable& table = log.table();
    if (table.Find(record.key) != nullptr && !log.Append({.key = record.key})) return errno;
    record.offset = table.PlaceFor(record.size);
    const int64_t end = std::max(table.end(), record.offset + record.size);
    // An entry that only takes the room of others is welcome also in a cache that is too large.
    const int64_t growth = end - data_.size();
    if (end > table.end() && end + CacheLog::MostBytesFor(table.entries() + 1) > most_bytes_)
      return kAtItsSize;
    if (growth > 0 && growth > RoomBeside(data_)) return ENOSPC;
    return log.Append(record) ? 0 : errno;
  };
  WithLog([&](CacheLog& log) { log.WhileLocked([&] { refusal = reserve(log); }); });
  return refusal;
}

void DiskCache::Drop(std::span<const CacheRecord> records) const {
  WithLog([&](CacheLog& log) {
    log.WhileLocked([&] {
      for (const CacheRecord& record : records) {
        const CacheRecord* const now = log.table().Find(record.key);
        if (now != nullptr && now->offset == record.offset && now->file == record.file)
          log.Append({.key = record.key});
      }
    });
  });
}

void DiskCache::Sweep() const {
  // The other threads wait here, as they need the room too.
  const auto has_swept = has_swept_.Lock();
  if (std::exchange(*has_swept, true)) return;
  const int64_t start = NanosecondsNow();
  std::vector<CacheRecord> records;
  WithLog([&](CacheLog& log) {
    const int64_t last = log.table().swept_at();
    if (last < opened_at_ || last > start) records = log.table().Records();
  });
  if (records.empty()) return;
  StaleFiles stale;
  for (const CacheRecord& record : records) {
    if (!CheckInterrupt().ok()) return;
    if (stale.Knows(record.file)) continue;
    int64_t header_bytes = 0;
    if (const std::optional<EntryHeader> header = HeaderAt(record, header_bytes))
      stale.Examine(*header);
  }
  std::erase_if(records, [&](const CacheRecord& record) { return !stale.Includes(record.file); });
  Drop(records);
  WithLog([&](CacheLog& log) {
    log.WhileLocked([&] { log.Append({.key = CacheRecord::kSweepKey, .offset = start}); });
  });
}

absl::StatusOr<FileLock> DiskCache::Claim(const CacheKey& key) const {
  return FileLock::Take(folder_, key.place_hash());
}

absl::Status DiskCache::UseOrMake(const CacheKey& key,
                                  const std::function<bool(std::string_view)>& use,
                                  const std::function<absl::StatusOr<std::string>()>& make) const {
  const auto is_kept = [&] {
    const std::optional<std::string> bytes = FindWhole(key);
    return bytes && use(*bytes);
  };
  if (is_kept()) return absl::OkStatus();
  if (!MayAdd(key)) return make().status();
  FF_ASSIGN_OR_RETURN(const FileLock claim, Claim(key));
  if (is_kept()) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const std::string bytes, make());
  PutWhole(key, bytes);
  return absl::OkStatus();
}

absl::StatusOr<std::string> DiskCache::FindOrMake(
    const CacheKey& key, const std::function<absl::StatusOr<std::string>()>& make) const {
  absl::StatusOr<std::string> bytes;
  const auto use = [&](std::string_view kept) { return (bytes = std::string(kept)).ok(); };
  FF_RETURN_IF_ERROR(UseOrMake(key, use, [&] { return bytes = make(); }));
  return bytes;
}

int64_t DiskCache::used_bytes() const {
  int64_t bytes = 0;
  WithLog([&](CacheLog& log) {
    log.CatchUp();
    bytes = log.table().end();
  });
  return bytes;
}

std::string DiskCache::WhyFull() const {
  if (refusal_ == kAtItsSize) return "the cache is full";
  if (refusal_ == ENOSPC) return "the cache's disk is nearly full";
  return "the cache cannot be written: " + std::generic_category().message(refusal_);
}

void DiskCache::ReportIfFull(int ranks) const {
  const int refusal = refusal_;
  if (refusal == 0) return;
  const int64_t used = used_bytes();
  const std::optional<std::string> report = coverage()->TakeReport(used, ranks);
  if (!report) return;
  Warn({Warning::Kind::kLeftOut, ParentPath(folder_), absl::StrCat(WhyFull(), "; ", *report),
        refusal == kAtItsSize ? "raise size_gb, or set short_side"
                              : "choose another disk, or set short_side"});
}

}  // namespace framefeed::internal
