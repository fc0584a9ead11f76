#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"

namespace framefeed {

// Recycles large buffers, because touching fresh pages costs ten times as much as writing to used
// ones. It never blocks and never reuses a buffer that someone still holds. Thread-safe; buffers
// may outlive the pool.
class BufferPool {
 public:
  // Keeps at most `max_idle` returned buffers, dropping the oldest.
  explicit BufferPool(int max_idle);

  // Uninitialised memory, aligned to 64 bytes.
  absl::StatusOr<std::shared_ptr<void>> Acquire(int64_t bytes) const;

 private:
  struct FreeList;
  std::shared_ptr<FreeList> free_list_;
};

// The same memory without a pool.
absl::StatusOr<std::shared_ptr<void>> AllocateBuffer(int64_t bytes);

}  // namespace framefeed
