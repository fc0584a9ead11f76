#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

namespace internal {
class IndexStore;
}  // namespace internal

// Remembers the indexes of videos, so that each slow scan is paid once. An index is rebuilt when
// its video changed or its saved copy is damaged. Safe to share between threads and processes.
class IndexCache {
 public:
  static constexpr int64_t kUsualMemoryBytes = 1 << 30;

  // Keeps up to `memory_bytes` of indexes in memory, and all of them in `folder` unless that is
  // empty. The folder is created when first written to.
  //
  // With `open_readers`, its readers keep no decoder of their own between calls, but share up to
  // that many idle ones. That suits code which opens a reader for each sample.
  explicit IndexCache(std::string folder, int64_t memory_bytes = kUsualMemoryBytes,
                      int open_readers = 0);
  ~IndexCache();

  // The first failure to save an index. It prints a warning, and does not stop the reading.
  absl::Status write_status() const;

 private:
  friend class VideoReader;

  std::shared_ptr<const internal::IndexStore> store_;
};

}  // namespace framefeed
