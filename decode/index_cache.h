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
  // Keeps up to `memory_bytes` of indexes in memory, and all of them in `folder` unless that is
  // empty. The folder is created when first written to.
  explicit IndexCache(std::string folder, int64_t memory_bytes = 1 << 30);
  ~IndexCache();

  // The first failure to save an index. It prints a warning, and does not stop the reading.
  absl::Status write_status() const;

 private:
  friend class VideoReader;

  std::shared_ptr<const internal::IndexStore> store_;
};

}  // namespace framefeed
