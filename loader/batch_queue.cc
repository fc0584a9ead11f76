#include "framefeed/loader/batch_queue.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "framefeed/core/data/lists.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kMostBatchesAhead = 4096;

bool IsSound(const BatchResult& result) {
  const auto is_sound = [](const SlotResult& slot) { return slot.bad.empty() && slot.fatal.ok(); };
  return result.batch.ok() && std::ranges::all_of(result.slots, is_sound);
}

}  // namespace

int64_t BytesOf(const Batch& batch) {
  int64_t bytes = 1 + (batch.collated ? batch.collated->bytes : 0);
  for (const auto& [key, tensor] : batch.tensors) bytes += tensor.bytes();
  for (const auto& [key, values] : batch.lists) {
    for (const Value& value : values) bytes += TensorBytesIn(value);
  }
  return bytes;
}

// What the workers and the consumer share. No batch is destroyed under the lock, as that may need
// Python's. A forked child never takes the lock, since its executor fails first.
struct BatchQueue::Results {
  // Batches are numbered as `taken_` counts them, so a step's last one is just below `end`.
  void Put(int64_t end, StepResult step) {
    const std::lock_guard lock(mutex);
    for (int64_t number = end - std::ssize(step); BatchResult& result : step) {
      if (result.batch.ok()) largest_bytes = std::max(largest_bytes.load(), BytesOf(*result.batch));
      batches.emplace(number++, std::move(result));
    }
  }

  BatchResult Take(int64_t number) {
    const std::lock_guard lock(mutex);
    return std::move(batches.extract(number).mapped());
  }

  bool AreSound() {
    const std::lock_guard lock(mutex);
    return std::ranges::all_of(batches, [](const auto& entry) { return IsSound(entry.second); });
  }

  std::mutex mutex;
  std::map<int64_t, BatchResult> batches;
  std::atomic<int64_t> largest_bytes = 0;
  std::shared_ptr<WorkMeter> totals;  // The epochs' meters point to it while workers run.
};

absl::StatusOr<std::shared_ptr<BatchQueue>> BatchQueue::At(const LoaderState& state,
                                                           std::shared_ptr<const Pipeline> pipeline,
                                                           const Schedule& schedule,
                                                           std::shared_ptr<WorkMeter> totals) {
  FF_ASSIGN_OR_RETURN(const Position position, schedule.Locate(state));
  return std::make_shared<BatchQueue>(state, position, std::move(pipeline), schedule,
                                      std::move(totals));
}

BatchQueue::BatchQueue(LoaderState state, const Position& position,
                       std::shared_ptr<const Pipeline> pipeline, Schedule schedule,
                       std::shared_ptr<WorkMeter> totals)
    : pipeline_(std::move(pipeline)),
      schedule_(std::move(schedule)),
      start_(std::move(state)),
      front_(position),
      taken_(position.batch_in_step()),
      back_(position),
      results_(std::make_shared<Results>()) {
  results_->totals = std::move(totals);
}

bool BatchQueue::Claim(const LoaderState& state, const ExecutorFactory& executors) {
  // A queue that is refused stays claimed, since its caller replaces it.
  if (claimed_.exchange(true) || state != start_) return false;
  if (executor_ && (executor_->HasFailed() || !results_->AreSound())) return false;
  meter_->PassTo(*results_->totals);
  if (executor_) return true;
  const int per_step = schedule_.spec().repeats.batches;
  executor_ = executors.start(pipeline_, schedule_,
                              [results = results_, per_step](int64_t step, StepResult result) {
                                results->Put((step + 1) * per_step, std::move(result));
                              });
  executor_->Allow(SubmitFor(std::min(BatchesAhead(0), front_.batches_left())));
  return true;
}

absl::StatusOr<BatchResult> BatchQueue::Take() {
  const auto spare = [this] {
    return SubmitFor(std::min(BatchesThatFitInMemory(), front_.batches_left()));
  };
  FF_RETURN_IF_ERROR(executor_->Await(SubmitFor(1), spare));
  executor_->Allow(SubmitFor(BatchesAhead(1)));
  front_ = Schedule::After(front_, 1);
  return results_->Take(taken_++);
}

void BatchQueue::Release() {
  if (!next_epoch_) return Stop();
  front_ = *std::exchange(next_epoch_, std::nullopt);
  start_ = {.epoch = front_.epoch()};
  claimed_ = false;
}

void BatchQueue::Stop() {
  executor_.reset();
  results_.reset();
}

int64_t BatchQueue::SubmitFor(int64_t batches) {
  if (batches == 0) return 0;
  const Spec& spec = schedule_.spec();
  const int64_t end = (taken_ + batches - 1) / spec.repeats.batches + 1;
  // A resumed epoch makes nothing but its own rest.
  const bool runs_on =
      spec.prefetch_next_epoch && start_.place == 0 && start_.epoch < INT64_MAX - 1;
  while (submitted_ < end) {
    if (back_.batches_left() > 0) {
      executor_->Submit(back_, meter_);
      ++submitted_;
      back_ = schedule_.After(back_);
    } else if (runs_on && !next_epoch_) {
      next_epoch_ = back_ = schedule_.After(back_);
      meter_ = std::make_shared<WorkMeter>();
    } else {
      return submitted_;
    }
  }
  return end;
}

int64_t BatchQueue::BatchesAhead(int taken) const {
  const Spec& spec = schedule_.spec();
  int64_t batches = taken;
  const int64_t wanted = int64_t{spec.visits_ahead} * spec.repeats.batches;
  const int64_t most = std::min(front_.batches_left(), kMostBatchesAhead);
  for (int64_t visits = 0; visits < wanted && batches < most; ++batches)
    visits += Schedule::VisitsAt(Schedule::After(front_, batches));
  batches = std::max<int64_t>(batches, taken + spec.prefetch);
  if (spec.prefetch_bytes == 0) return batches;
  // This also holds until a first batch has shown its size.
  const int64_t least = int64_t{2} * spec.repeats.batches;
  return std::min(batches, std::max(least, BatchesThatFitInMemory()));
}

int64_t BatchQueue::BatchesThatFitInMemory() const {
  const int64_t largest = results_->largest_bytes;
  return largest == 0 ? 0 : std::min(schedule_.spec().prefetch_bytes / largest, kMostBatchesAhead);
}

}  // namespace framefeed::internal
