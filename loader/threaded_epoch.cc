#include "framefeed/loader/threaded_epoch.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "framefeed/core/machine_faults.h"

namespace framefeed::internal {

namespace {

// The consumer's side. Everything that depends on order, such as counting errors, happens here.
class ThreadedEpoch final : public TwoStepEpoch {
 public:
  explicit ThreadedEpoch(EpochStart start)
      : parts_(std::move(start)), failure_(parts_.schedule.status()) {
    if (!failure_.ok() || parts_.workers) return;
    failure_ = Guarded([this] {
      parts_.workers = std::make_unique<Prefetcher>(*parts_.schedule);
      return absl::OkStatus();
    });
  }

  absl::StatusOr<std::optional<Batch>> Next() override {
    FF_ASSIGN_OR_RETURN(std::optional<Fetched> fetched, Fetch());
    if (!fetched) return std::nullopt;
    Count(*fetched);
    return std::move(fetched->batch);
  }

  absl::StatusOr<std::optional<Fetched>> Fetch() override {
    parts_.misled.reset();
    FF_RETURN_IF_ERROR(parts_.schedule.status());
    const WorkScope waiting(Work::kWaiting, schedule().meter());
    while (failure_.ok() && taken_ < schedule().batches()) {
      absl::StatusOr<Product> product = Guarded([this] { return parts_.workers->Take(); });
      if (absl::IsCancelled(product.status())) return product.status();
      absl::StatusOr<Batch> batch =
          product.ok() ? Guarded([&] { return Accept(*std::move(product)); }) : product.status();
      failure_ = batch.status();
      if (!batch.ok() || batch->size() == 0) continue;
      CountWork(Work::kBatches, 1);
      CountWork(Work::kSamples, batch->size());
      return Fetched{*std::move(batch), taken_};
    }
    parts_.workers.reset();
    FF_RETURN_IF_ERROR(failure_);
    *parts_.consumed = taken_;
    return std::nullopt;
  }

  void Count(const Fetched& fetched) override {
    *parts_.consumed = std::max(parts_.consumed->load(), fetched.consumed);
  }

 private:
  const Schedule& schedule() const { return **parts_.schedule; }

  absl::StatusOr<Batch> Accept(Product product) {
    FF_RETURN_IF_ERROR(Report(product.outcomes));
    FF_RETURN_IF_ERROR(product.batch.status());
    const std::shared_ptr<Relay> relay =
        ++taken_ == schedule().batches() ? parts_.relay.lock() : nullptr;
    if (relay && parts_.workers->Advance()) relay->Lock()->swap(parts_.workers);
    return std::move(product.batch);
  }

  absl::Status Report(const std::vector<Outcome>& outcomes) {
    const double fraction = schedule().setup().config.max_error_fraction();
    for (const Outcome& outcome : outcomes) {
      for (const BadSample& bad : outcome.bad) {
        if (!reported_.insert(bad.index).second) continue;
        CountWork(Work::kBadSamples, 1);
        parts_.on_bad_sample(bad);
      }
      FF_RETURN_IF_ERROR(outcome.fatal);
      if (outcome.bad.empty()) continue;
      if (bad_places_++ == 0) all_places_ = schedule().SamplesInWholeEpoch();
      if (static_cast<double>(bad_places_) / static_cast<double>(all_places_) > fraction) {
        return LimitExceeded(bad_places_, " of the epoch's ", all_places_,
                             " samples are bad, more than max_error_fraction (", fraction,
                             ") allows; the last is ", outcome.bad[0].cause.message());
      }
    }
    return absl::OkStatus();
  }

  EpochStart parts_;
  absl::Status failure_;
  int64_t taken_ = 0;
  int64_t bad_places_ = 0;
  int64_t all_places_ = 0;  // Counted at the first bad sample.
  std::set<int64_t> reported_;
};

}  // namespace

std::unique_ptr<TwoStepEpoch> StartThreadedEpoch(EpochStart start) {
  return std::make_unique<ThreadedEpoch>(std::move(start));
}

}  // namespace framefeed::internal
