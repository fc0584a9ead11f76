#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// Keeps processes that share a folder from making the same file at once. It only spares work: where
// locks do not work, or one is held for too long, the caller goes on without. The system releases
// the lock of a process that is killed.
class FileLock {
 public:
  // Waits for the lock that `number` names in `folder`. It fails only if it is interrupted.
  static absl::StatusOr<FileLock> Take(const std::string& folder, uint64_t number);

  FileLock(FileLock&& other) noexcept;
  ~FileLock();

 private:
  explicit FileLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace framefeed::internal
