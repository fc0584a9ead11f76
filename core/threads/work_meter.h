#pragma once

#include <array>
#include <atomic>
#include <cstdint>

// Where the time of a loader's threads goes. On a thread without a meter, nothing is measured.

namespace framefeed::internal {

enum class Work {
  // Nanoseconds.
  kReading,
  kDecoding,
  kTransforming,
  kWaiting,
  // Counts.
  kBatches,
  kSamples,
  kBadSamples,
  kBytesRead,
  kFramesDecoded,
  kCacheHits,  // Frames, as are the misses.
  kCacheMisses,
  kFramesDecodedOnGpu,
  kFramesDecodedOnCpu,  // For a GPU, as are the next.
  kFramesNotFolded,
};

inline constexpr int kKindsOfWork = static_cast<int>(Work::kFramesNotFolded) + 1;

// Thread-safe.
class WorkMeter {
 public:
  void Add(Work work, int64_t amount) {
    std::atomic<int64_t>& total = totals_[static_cast<int>(work)];
    total += amount;
    if (WorkMeter* const whole = whole_) whole->Add(work, total.exchange(0));
  }
  // Moves what it has to another meter, and from now on whatever it gets.
  void PassTo(WorkMeter& whole) {
    whole_ = &whole;
    for (size_t work = 0; work < totals_.size(); ++work) Add(static_cast<Work>(work), 0);
  }
  int64_t Total(Work work) const { return totals_[static_cast<int>(work)]; }

 private:
  std::array<std::atomic<int64_t>, kKindsOfWork> totals_ = {};
  std::atomic<WorkMeter*> whole_ = nullptr;
};

// While one lives, its thread's time counts towards `work`, and not towards an outer scope's.
class WorkScope {
 public:
  explicit WorkScope(Work work);
  // Also makes `meter` this thread's.
  WorkScope(Work work, WorkMeter* meter);
  WorkScope(const WorkScope&) = delete;
  WorkScope& operator=(const WorkScope&) = delete;
  ~WorkScope();

 private:
  WorkMeter* outer_meter_;
  Work outer_work_;
};

// Adds to this thread's meter.
void CountWork(Work work, int64_t amount);

}  // namespace framefeed::internal
