#pragma once

#include <memory>
#include <vector>

#include "framefeed/loader/epoch_setup.h"
#include "framefeed/loader/loader_state.h"
#include "framefeed/sampling/deal.h"
#include "framefeed/sampling/epoch_draws.h"

namespace framefeed::internal {

// What one rank makes of the rest of an epoch. The visits of a step are planned and rendered
// together. They give one batch, or a batch for each repeat if those are spread.
class Schedule {
 public:
  // One sample of a step.
  struct Slot {
    Request request;
    Random replacements;  // The same for all repeats of a visit, which so stay a set.
    int64_t visit = 0;
    int batch = 0;  // Among the step's.
    int64_t row = 0;
  };

  // Fails if the epoch has no such place.
  static absl::StatusOr<std::shared_ptr<const Schedule>> From(
      std::shared_ptr<const EpochSetup> setup, const LoaderState& start);
  // The same epoch with nothing left.
  std::shared_ptr<const Schedule> AtItsEnd() const;
  // The whole of the next epoch.
  std::shared_ptr<const Schedule> Next() const {
    return *From(setup_, {.epoch = start_.epoch + 1});
  }

  const EpochSetup& setup() const { return *setup_; }
  // For the work on it, which the loader counts only once the epoch has started.
  WorkMeter* meter() const { return meter_.get(); }
  const LoaderState& start() const { return start_; }
  int64_t steps() const { return deal_->steps(); }
  int64_t batches() const { return steps() * spread_ - skipped_; }
  // Without those that are empty, as some are when ranks visit each sample exactly once.
  int64_t own_batches() const;
  // How many steps it takes to make the first `batches`. They may lie beyond the epoch's end.
  int64_t StepsFor(int64_t batches) const {
    return batches > 0 ? (batches + skipped_ + spread_ - 1) / spread_ : 0;
  }
  int BatchesOf(int64_t step) const { return spread_ - (step == 0 ? skipped_ : 0); }
  int64_t SamplesInWholeEpoch() const;

  // By visit, and then by repeat.
  std::vector<Slot> SlotsOf(int64_t step) const;
  int64_t DrawReplacement(int64_t step, Random& random) const {
    return deal_->DrawReplacement(step, random);
  }
  // For the batch transforms, from the batch's first slot.
  static Random DrawsOfBatch(const Slot& first);

  // Where all ranks are after as many batches each, without a fingerprint.
  LoaderState StateAfter(int64_t batches) const;

 private:
  absl::StatusOr<std::shared_ptr<const Deal>> DealFrom(const Deal::Position& position) const;

  std::shared_ptr<const EpochSetup> setup_;
  std::shared_ptr<WorkMeter> meter_ = std::make_shared<WorkMeter>();
  LoaderState start_;
  int arranged_ranks_ = 1;
  std::shared_ptr<const Arrangement> arrangement_;
  std::shared_ptr<const Deal> deal_;
  int spread_ = 1;   // Batches per step.
  int skipped_ = 0;  // Batches of the first step that were consumed before a resume.
};

}  // namespace framefeed::internal
