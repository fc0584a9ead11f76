#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "framefeed/io/caches/cache_entry.h"

namespace framefeed::internal {

// Finds out which versions of files, named by CacheKey::file_hash, no longer exist. A local file is
// looked at. A server is not asked, so a remote version is stale only beside a later one.
class StaleFiles {
 public:
  bool Knows(uint64_t file_hash) const { return is_stale_.contains(file_hash); }
  void Examine(const EntryHeader& header);
  // Call it once all have been examined.
  bool Includes(uint64_t file_hash) const { return Knows(file_hash) && is_stale_.at(file_hash); }

 private:
  struct Version {
    int64_t written = 0;
    uint64_t file_hash = 0;
  };

  std::unordered_map<uint64_t, bool> is_stale_;
  std::unordered_map<std::string, Version> latest_;  // Of remote files.
};

}  // namespace framefeed::internal
