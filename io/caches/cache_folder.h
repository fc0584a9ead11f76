#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {

// The folder that index_cache names, with a file for each slow result. Threads and processes may
// share it.
class CacheFolder {
 public:
  struct Entry {
    uint64_t hash = 0;  // Of what the file describes.
    std::string_view extension;
    int64_t most_bytes = 0;
  };

  // It is created when first written to.
  explicit CacheFolder(std::string path) : path_(std::move(path)) {}

  // Offers the entry's file to `use`, which says whether it is good. If not, one process calls
  // `make` and saves the bytes that it returns, while any others wait and then use those.
  absl::Status UseOrMake(const Entry& entry, const std::function<bool(std::string_view)>& use,
                         const std::function<absl::StatusOr<std::string>()>& make) const;

  // The first failure to save. It prints a warning, and is no error of UseOrMake.
  absl::Status write_status() const { return *write_status_.Lock(); }

 private:
  std::string path_;
  PerProcess<absl::Status> write_status_;
};

}  // namespace framefeed::internal
