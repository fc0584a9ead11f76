#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "framefeed/loader/executor.h"
#include "framefeed/pipeline/pipeline.h"

namespace framefeed::internal {

// The memory that a batch holds, as far as that is known.
int64_t BytesOf(const Batch& batch);

// The results of a schedule from one position on, in order. It has an executor make them ahead of
// their consumer, as far as the spec allows, and on into the next epoch.
//
// It serves one epoch at a time: Claim, then Take for each batch, then Release or Stop. Only the
// thread that has claimed it may use it, but any may try to claim it.
class BatchQueue {
 public:
  // Nothing is made until it is claimed. It fails if the state's epoch has no such place.
  static absl::StatusOr<std::shared_ptr<BatchQueue>> At(const LoaderState& state,
                                                        std::shared_ptr<const Pipeline> pipeline,
                                                        const Schedule& schedule,
                                                        std::shared_ptr<WorkMeter> totals);

  BatchQueue(LoaderState state, const Position& position, std::shared_ptr<const Pipeline> pipeline,
             Schedule schedule, std::shared_ptr<WorkMeter> totals);

  const Schedule& schedule() const { return schedule_; }
  // Just before the batch that Take gives next.
  const Position& front() const { return front_; }

  // False if it is in use, if it stands elsewhere, or if anything that it made ahead met an error,
  // whose cause may be gone by now.
  bool Claim(const LoaderState& state, const ExecutorFactory& executors);
  // Waits for the next batch. It can be interrupted and called again. Requires that the epoch has
  // one left.
  absl::StatusOr<BatchResult> Take();
  // At an epoch's end, offers what it has begun of the next one to the next Claim, or else stops.
  void Release();
  // Interrupts the workers, and drops what they have made. It cannot be claimed again.
  void Stop();

 private:
  struct Results;

  // Submits the steps that make the next `batches`, as far as it may, and gives the end of their
  // numbers.
  int64_t SubmitFor(int64_t batches);
  // How many batches from the front on should be made or waiting, beside `taken` that are being
  // taken.
  int64_t BatchesAhead(int taken) const;
  int64_t BatchesThatFitInMemory() const;

  std::shared_ptr<const Pipeline> pipeline_;
  Schedule schedule_;
  std::atomic<bool> claimed_ = false;
  LoaderState start_;  // Where the epoch that it serves, or offers, begins.

  Position front_;
  int64_t taken_;  // In batches, from the start of step number 0.
  Position back_;  // Of the step to be submitted next.
  int64_t submitted_ = 0;
  std::optional<Position> next_epoch_;  // Its start, once back_ has entered it.
  // For back_'s epoch. Its work joins the totals only when that epoch is claimed.
  std::shared_ptr<WorkMeter> meter_ = std::make_shared<WorkMeter>();

  std::shared_ptr<Results> results_;
  std::unique_ptr<Executor> executor_;
};

}  // namespace framefeed::internal
