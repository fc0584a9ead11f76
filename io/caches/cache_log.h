#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>

#include "framefeed/io/caches/cache_files.h"
#include "framefeed/io/caches/cache_table.h"

namespace framefeed::internal {

// A CacheTable that processes share through a file of records. Each adds its records at the end,
// and reads those of the others when it needs them. A damaged record is passed over. When most
// records are outdated the file is written anew, and its changed first record tells the others.
//
// Not thread-safe, and a forked child needs one of its own.
class CacheLog {
 public:
  explicit CacheLog(PrivateFile file) : file_(std::move(file)) {}

  // It may lack the latest changes of other processes.
  const CacheTable& table() const { return table_; }
  // Reads those changes. True if there were any.
  bool CatchUp();
  // Calls `change` while the table is up to date and no other process can alter it. False if
  // another process keeps the file locked, as one that is stopped may.
  bool WhileLocked(const std::function<void()>& change);
  // Call it only within WhileLocked. False, with errno set, if the record cannot be written.
  bool Append(CacheRecord record);

  // The file never outgrows this while the table has so many entries.
  static int64_t MostBytesFor(int64_t entries) {
    return (2 * entries + kSpareRecords) * int64_t{sizeof(CacheRecord)};
  }

 private:
  static constexpr int64_t kSpareRecords = 64;

  bool Lock();
  void ReadNewRecords();
  void Rewrite();

  PrivateFile file_;
  CacheTable table_;
  CacheRecord first_;
  int64_t bytes_read_ = 0;
  std::chrono::steady_clock::time_point next_try_;  // After a lock could not be had.
};

}  // namespace framefeed::internal
