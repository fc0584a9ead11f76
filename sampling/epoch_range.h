#pragma once

#include <cstdint>
#include <span>

namespace framefeed::internal {

// While one lives, its thread makes samples and batches for this epoch. Without one, it is 0.
class EpochScope {
 public:
  explicit EpochScope(int64_t epoch);
  EpochScope(const EpochScope&) = delete;
  EpochScope& operator=(const EpochScope&) = delete;
  ~EpochScope();

 private:
  int64_t outer_;
};

// Whether this thread's epoch is within an `epochs` option, which is read as Python's range() reads
// its arguments. No numbers mean every epoch.
bool IsDuring(std::span<const int32_t> epochs);

}  // namespace framefeed::internal
