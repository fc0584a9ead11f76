#pragma once

#include <memory>

#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/loader/step_maker.h"

namespace framefeed::internal {

// Makes batches ahead of their consumer, on threads of its own, and goes on into the next epoch.
// One thread at a time uses it.
class Prefetcher {
 public:
  explicit Prefetcher(std::shared_ptr<const Schedule> schedule);

  const std::shared_ptr<const Schedule>& schedule() const { return schedule_; }

  // Waits for the next batch. It can be interrupted and called again. Requires that the schedule
  // has one.
  absl::StatusOr<Product> Take();

  // Turns to the next epoch. False if that has not been begun. Requires that all batches are taken.
  bool Advance();
  // Whether anything that was made ahead met an error. By now its cause may be gone.
  bool MetTrouble() const;

 private:
  struct Shelf;

  // The end of the workers' tasks that make the batches up to `batches`, counted from the start of
  // the schedule. It begins the next epoch if they reach into that.
  int64_t TasksFor(int64_t batches);
  int64_t BatchesThatFitInMemory() const;

  std::shared_ptr<const Schedule> schedule_;
  std::shared_ptr<const Schedule> next_;
  const LoaderConfig& config_;
  int64_t first_task_ = 0;  // That of the schedule's first step.
  int64_t taken_ = 0;       // Of the schedule's batches.
  std::shared_ptr<Shelf> shelf_;
  OrderedWorkers workers_;
};

}  // namespace framefeed::internal
