#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "framefeed/pipeline/schedule.h"

namespace framefeed::internal {

// How far an epoch's consumer has come. The epoch moves it on, and the loader reads it for its
// state, each on any thread.
struct Progress {
  explicit Progress(Position start) : start(std::move(start)) {}

  Position position() const { return Schedule::After(start, batches); }

  const Position start;
  std::atomic<int64_t> batches = 0;
};

// Where a loader stands, and so where its next epoch starts. It holds no thread and no batch.
//
// A state that was saved after an epoch's last batch names the start of the next epoch. A training
// loop that resumes from it may still choose the epoch before, and must then get no batch again.
class LoaderPosition {
 public:
  LoaderPosition() = default;
  explicit LoaderPosition(LoaderState next) : next_(std::move(next)) {}
  // At a saved state, of this release's version and without its fingerprint.
  static LoaderPosition Restored(LoaderState state);
  // Within an epoch whose consumer moves `progress` on.
  static LoaderPosition Following(std::shared_ptr<const Progress> progress);

  // Just after the last batch that was returned. It has no fingerprint.
  LoaderState state() const;
  // The number of the epoch that starts next.
  int64_t next_epoch() const { return next_.epoch - (next_is_empty() ? 1 : 0); }
  // Whether that epoch had ended when the restored state was saved.
  bool next_is_empty() const { return epoch_before_ == EpochBefore::kFinishedAndChosen; }
  // Where the next epoch that has batches starts.
  const LoaderState& next_start() const { return next_; }

  // As Loader::SetEpoch.
  void Choose(int64_t epoch);
  // Moves to the start of the next epoch, from the one that runs.
  void LeaveEpoch() { running_.reset(); }

 private:
  enum class EpochBefore { kUnknown, kFinished, kFinishedAndChosen };

  LoaderState next_;
  EpochBefore epoch_before_ = EpochBefore::kUnknown;
  std::shared_ptr<const Progress> running_;
};

}  // namespace framefeed::internal
