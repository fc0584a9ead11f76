#include "framefeed/loader/queued_epoch.h"

#include <algorithm>

#include "framefeed/core/machine_faults.h"
#include "framefeed/io/caches/disk_cache.h"

namespace framefeed::internal {

QueuedEpoch::~QueuedEpoch() {
  if (queue_) queue_->Stop();
}

absl::StatusOr<std::optional<Batch>> QueuedEpoch::Next() {
  FF_ASSIGN_OR_RETURN(std::optional<Fetched> fetched, Fetch());
  if (!fetched) {
    CountRest();
    return std::nullopt;
  }
  Count(fetched->progress);
  return std::move(fetched->batch);
}

absl::StatusOr<std::optional<QueuedEpoch::Fetched>> QueuedEpoch::Fetch() {
  const WorkScope waiting(Work::kWaiting, totals_.get());
  while (queue_ && queue_->front().batches_left() > 0) {
    absl::StatusOr<BatchResult> result = Guarded([this] { return queue_->Take(); });
    if (absl::IsCancelled(result.status())) return result.status();
    const int64_t real_rows = result.ok() ? result->real_rows : 0;
    absl::StatusOr<Batch> batch =
        result.ok() ? Guarded([&] { return Accept(*std::move(result)); }) : result.status();
    failure_ = batch.status();
    if (!batch.ok()) break;
    ++taken_;
    // A consumer that knows the epoch's length never asks for what follows its last batch.
    if (queue_->front().batches_left() == 0) End();
    if (batch->size() == 0) continue;
    CountWork(Work::kBatches, 1);
    CountWork(Work::kSamples, batch->size());
    return Fetched{*std::move(batch), taken_, real_rows, /*is_last=*/queue_ == nullptr};
  }
  if (queue_) std::exchange(queue_, nullptr)->Stop();
  if (failure_.ok()) return std::nullopt;
  // A payload may hold a Python exception, whose traceback would keep this epoch alive for ever.
  return std::exchange(failure_, absl::Status(failure_.code(), failure_.message()));
}

void QueuedEpoch::End() {
  const Spec& spec = queue_->schedule().spec();
  if (spec.resources.cache) spec.resources.cache->ReportIfFull(spec.world_size);
  std::exchange(queue_, nullptr)->Release();
}

void QueuedEpoch::Count(int64_t progress) {
  if (progress_) progress_->batches = std::max(progress_->batches.load(), progress);
}

void QueuedEpoch::CountRest() { Count(taken_); }

absl::StatusOr<Batch> QueuedEpoch::Accept(BatchResult result) {
  for (const SlotResult& slot : result.slots) FF_RETURN_IF_ERROR(Report(slot));
  return std::move(result.batch);
}

absl::Status QueuedEpoch::Report(const SlotResult& slot) {
  for (const BadSample& bad : slot.bad) {
    if (!reported_.insert(bad.index).second) continue;
    CountWork(Work::kBadSamples, 1);
    on_bad_sample_(bad);
  }
  if (!slot.fatal.ok() || slot.bad.empty()) return slot.fatal;
  const Schedule& schedule = queue_->schedule();
  if (bad_slots_++ == 0) all_slots_ = schedule.SamplesInEpoch(progress_->start);
  const double fraction = schedule.spec().max_error_fraction;
  if (static_cast<double>(bad_slots_) / static_cast<double>(all_slots_) <= fraction)
    return absl::OkStatus();
  return LimitExceeded(bad_slots_, " of the epoch's ", all_slots_,
                       " samples are bad, more than max_error_fraction (", fraction,
                       ") allows; the last is ", slot.bad[0].cause.message());
}

}  // namespace framefeed::internal
