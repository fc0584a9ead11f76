#include "framefeed/loader/threaded_epoch.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/loader/producer.h"

namespace framefeed::internal {

namespace {

// The consumer's side. Everything that depends on order, such as counting errors, happens here.
class ThreadedEpoch final : public TwoStepEpoch {
 public:
  ThreadedEpoch(EpochShare share, std::shared_ptr<std::atomic<int64_t>> place,
                std::function<void(const BadSample&)> on_bad_sample)
      : share_(std::move(share)),
        config_(share_.setup().config),
        place_(std::move(place)),
        on_bad_sample_(std::move(on_bad_sample)) {
    failure_ = Guarded([this] {
      producer_ = std::make_shared<Producer>(share_);
      workers_.emplace(config_.threads(),
                       [producer = producer_](int64_t n) { producer->Produce(n); });
      workers_->Allow(SamplesIn(config_.prefetch()));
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
    const WorkScope waiting(Work::kWaiting, share_.setup().meter.get());
    while (failure_.ok() && next_batch_ < share_.batches()) {
      const absl::Status awaited =
          Guarded([this] { return workers_->Await(SamplesIn(next_batch_ + 1)); });
      if (absl::IsCancelled(awaited)) return awaited;
      absl::StatusOr<Batch> batch =
          awaited.ok() ? Guarded([this] { return TakeBatch(); }) : awaited;
      failure_ = batch.status();
      if (!batch.ok() || batch->size() == 0) continue;
      CountWork(Work::kBatches, 1);
      CountWork(Work::kSamples, batch->size());
      return Fetched{*std::move(batch), share_.PlaceAfter(next_batch_)};
    }
    workers_.reset();
    FF_RETURN_IF_ERROR(failure_);
    *place_ = share_.places();
    return std::nullopt;
  }

  void Count(const Fetched& fetched) override { *place_ = std::max(place_->load(), fetched.place); }

 private:
  absl::StatusOr<Batch> TakeBatch() {
    Producer::Product product = producer_->Take(next_batch_++);
    workers_->Allow(SamplesIn(next_batch_ + config_.prefetch()));
    FF_RETURN_IF_ERROR(Report(product.outcomes));
    return std::move(product.batch);
  }

  int64_t SamplesIn(int64_t batches) const {
    return std::min(batches * config_.batch_size(), share_.samples());
  }

  absl::Status Report(const std::vector<Producer::Outcome>& outcomes) {
    const double fraction = config_.max_error_fraction();
    const int64_t total = share_.samples_in_whole_epoch();
    for (const Producer::Outcome& outcome : outcomes) {
      for (const BadSample& bad : outcome.bad) {
        if (!reported_.insert(bad.index).second) continue;
        CountWork(Work::kBadSamples, 1);
        on_bad_sample_(bad);
      }
      FF_RETURN_IF_ERROR(outcome.fatal);
      if (!outcome.bad.empty() &&
          static_cast<double>(++bad_places_) / static_cast<double>(total) > fraction) {
        return LimitExceeded(bad_places_, " of the epoch's ", total,
                             " samples are bad, more than max_error_fraction (", fraction,
                             ") allows; the last is ", outcome.bad[0].cause.message());
      }
    }
    return absl::OkStatus();
  }

  EpochShare share_;
  const LoaderConfig& config_;
  std::shared_ptr<std::atomic<int64_t>> place_;
  std::function<void(const BadSample&)> on_bad_sample_;
  std::shared_ptr<Producer> producer_;
  std::optional<OrderedWorkers> workers_;
  int64_t next_batch_ = 0;
  int64_t bad_places_ = 0;
  std::set<int64_t> reported_;
  absl::Status failure_;
};

}  // namespace

std::unique_ptr<TwoStepEpoch> StartThreadedEpoch(
    EpochShare share, std::shared_ptr<std::atomic<int64_t>> place,
    std::function<void(const BadSample&)> on_bad_sample) {
  return std::make_unique<ThreadedEpoch>(std::move(share), std::move(place),
                                         std::move(on_bad_sample));
}

}  // namespace framefeed::internal
