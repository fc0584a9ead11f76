#include "framefeed/io/caches/cache_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "framefeed/core/wall_clock.h"

namespace framefeed::internal {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int64_t kRecordBytes = sizeof(CacheRecord);
static_assert(kRecordBytes == 32);

uint32_t ChecksumFor(CacheRecord record) {
  record.checksum = 0;
  return ChecksumOf(std::as_bytes(std::span(&record, 1)));
}

// False only if another holds the lock. Without locks, racing writers spoil each other's entries,
// which are then misses.
bool SetLock(const PrivateFile& file, int16_t type) {
  flock whole = {.l_type = type, .l_whence = SEEK_SET};
  return fcntl(file.descriptor(), F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

}  // namespace

bool CacheLog::CatchUp() {
  return file_.size() / kRecordBytes * kRecordBytes != bytes_read_ && WhileLocked([] {});
}

bool CacheLog::WhileLocked(const std::function<void()>& change) {
  if (!Lock()) return false;
  const absl::Cleanup unlock = [this] { SetLock(file_, F_UNLCK); };
  ReadNewRecords();
  change();
  return true;
}

bool CacheLog::Lock() {
  constexpr std::chrono::seconds kLongestWait(5);
  constexpr std::chrono::microseconds kLongestPause(5000);
  const Clock::time_point start = Clock::now();
  for (std::chrono::microseconds pause(20); !SetLock(file_, F_WRLCK);
       pause = std::min(2 * pause, kLongestPause)) {
    if (start < next_try_) return false;
    if (Clock::now() > start + kLongestWait) next_try_ = Clock::now() + 12 * kLongestWait;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

void CacheLog::ReadNewRecords() {
  constexpr int64_t kRecordsAtOnce = 1 << 14;
  const int64_t end = file_.size() / kRecordBytes * kRecordBytes;
  CacheRecord first;
  file_.Read(0, std::as_writable_bytes(std::span(&first, 1)));
  if (std::exchange(first_, first) != first || end < bytes_read_) {
    table_ = {};
    bytes_read_ = 0;
  }
  std::vector<CacheRecord> records;
  while (bytes_read_ < end) {
    records.assign(std::min((end - bytes_read_) / kRecordBytes, kRecordsAtOnce), {});
    file_.Read(bytes_read_, std::as_writable_bytes(std::span(records)));
    for (const CacheRecord& record : records) {
      if (record.checksum == ChecksumFor(record)) table_.Apply(record);
    }
    bytes_read_ += std::ssize(records) * kRecordBytes;
  }
}

bool CacheLog::Append(CacheRecord record) {
  record.checksum = ChecksumFor(record);
  if (!file_.Write(bytes_read_, std::as_bytes(std::span(&record, 1)))) return false;
  if (bytes_read_ == 0) first_ = record;
  bytes_read_ += kRecordBytes;
  table_.Apply(record);
  if (bytes_read_ >= MostBytesFor(table_.entries())) Rewrite();
  return true;
}

// A kill in between leaves old records after the new ones, which at worst bring back entries whose
// checksums fail.
void CacheLog::Rewrite() {
  CacheRecord first = {.key = CacheRecord::kSweepKey,
                       .file = static_cast<uint64_t>(NanosecondsNow()),
                       .offset = table_.swept_at()};
  first.checksum = ChecksumFor(first);
  std::vector<CacheRecord> records = table_.Records();
  records.insert(records.begin(), first);
  if (file_.Write(0, std::as_bytes(std::span(records))))
    std::ignore = ftruncate(file_.descriptor(), std::ssize(records) * kRecordBytes);
  ReadNewRecords();
}

}  // namespace framefeed::internal
