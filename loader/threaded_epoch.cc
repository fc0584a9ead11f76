#include "framefeed/loader/threaded_epoch.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/loader/batch_builder.h"
#include "framefeed/loader/ordered_workers.h"
#include "framefeed/loader/padding.h"
#include "framefeed/sampling/epoch_order.h"

namespace framefeed::internal {
namespace {

constexpr int kReplacementsTried = 32;
// Apart from the streams that the pipeline derives.
constexpr uint64_t kReplacementStream = 1 << 16;

// Other errors would strike a good file just as well.
bool BlamesTheSample(const absl::Status& status) {
  return !absl::IsCancelled(status) && !absl::IsUnavailable(status) && !absl::IsAborted(status);
}

struct PendingBatch {
  struct Outcome {
    std::vector<BadSample> bad;  // The sample itself, then any replacements that failed.
    absl::Status fatal;
  };

  PendingBatch(int64_t size, const EpochSetup& setup)
      : builder(size, setup.pool, setup.config.pad()), outcomes(size) {
    if (setup.config.pad()) plan.emplace(size);
  }

  BatchBuilder builder;
  std::vector<Outcome> outcomes;
  std::optional<BatchPlan> plan;
};

// The workers' side: one task per sample.
class Producer {
 public:
  Producer(std::shared_ptr<const EpochSetup> setup, int64_t epoch, int64_t first_place)
      : setup_(std::move(setup)),
        config_(setup_->config),
        epoch_(epoch),
        first_place_(first_place),
        order_(
            setup_->groups
                ? EpochOrder(*setup_->groups, config_.world_size(), config_.seed(), epoch)
                : EpochOrder(setup_->dataset->size(), config_.shuffle(), config_.seed(), epoch)) {}

  int64_t samples() const { return setup_->SampleCount(first_place_); }
  // Where all ranks are after as many samples each.
  int64_t PlaceAfter(int64_t samples) const {
    return first_place_ + samples * config_.world_size();
  }

  void Produce(int64_t number) {
    PendingBatch& batch = Find(number / config_.batch_size());
    const int64_t slot = number % config_.batch_size();
    PendingBatch::Outcome& outcome = batch.outcomes[slot];
    const Random random = RandomOf(number);
    Random replacements = random.Derive(kReplacementStream);
    const Dataset& dataset = *setup_->dataset;
    const auto get = [&](int64_t other_slot) {
      const int64_t other = number - slot + other_slot;
      return dataset.Get(IndexOf(other), RandomOf(other));
    };
    int64_t index = IndexOf(number);
    for (absl::StatusOr<Sample> sample = batch.plan ? batch.plan->Take(slot, get) : get(slot);;
         index = replacements.Integer(0, dataset.size() - 1), sample = dataset.Get(index, random)) {
      absl::Status status = sample.status();
      if (status.ok() && batch.plan)
        status = WithContext(PadSample(batch.plan->canvases(), *sample), dataset.NameOf(index));
      if (status.ok()) status = batch.builder.Put(slot, dataset.NameOf(index), *std::move(sample));
      if (status.ok()) return;
      if (config_.on_error() == LoaderConfig::FAIL || !BlamesTheSample(status)) {
        outcome.fatal = status;
        return;
      }
      outcome.bad.push_back({index, dataset.NameOf(index), status});
      if (config_.on_error() == LoaderConfig::SKIP) return;
      if (std::ssize(outcome.bad) > kReplacementsTried) {
        outcome.fatal = WithContext(outcome.bad[0].cause,
                                    absl::StrCat(kReplacementsTried, " replacements were bad too"));
        return;
      }
    }
  }

  // Requires that all its samples are done.
  std::unique_ptr<PendingBatch> Take(int64_t batch) {
    const std::lock_guard lock(mutex_);
    return std::move(pending_.extract(batch).mapped());
  }

 private:
  int64_t PlaceOf(int64_t number) const { return PlaceAfter(number) + config_.rank(); }
  int64_t IndexOf(int64_t number) const { return order_.IndexAt(PlaceOf(number)); }
  Random RandomOf(int64_t number) const {
    return EpochOrder::RandomAt(config_.seed(), epoch_, PlaceOf(number));
  }

  PendingBatch& Find(int64_t batch) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<PendingBatch>& found = pending_[batch];
    const int64_t size =
        std::min<int64_t>(config_.batch_size(), samples() - batch * config_.batch_size());
    if (!found) found = std::make_unique<PendingBatch>(size, *setup_);
    return *found;
  }

  std::shared_ptr<const EpochSetup> setup_;
  const LoaderConfig& config_;
  int64_t epoch_;
  int64_t first_place_;
  EpochOrder order_;
  std::mutex mutex_;
  std::map<int64_t, std::unique_ptr<PendingBatch>> pending_;
};

// The consumer's side. Everything that depends on order, such as counting errors, happens here.
class ThreadedEpoch final : public Epoch {
 public:
  ThreadedEpoch(std::shared_ptr<const EpochSetup> setup, std::shared_ptr<EpochProgress> progress,
                std::function<void(const BadSample&)> on_bad_sample)
      : setup_(std::move(setup)),
        progress_(std::move(progress)),
        on_bad_sample_(std::move(on_bad_sample)),
        producer_(std::make_shared<Producer>(setup_, progress_->epoch, progress_->place)) {
    workers_.emplace(setup_->config.threads(),
                     [producer = producer_](int64_t n) { producer->Produce(n); });
    workers_->Allow(SamplesIn(setup_->config.prefetch()));
  }

  absl::StatusOr<std::optional<Batch>> Next() override {
    while (workers_ && SamplesIn(next_batch_) < producer_->samples()) {
      FF_RETURN_IF_ERROR(workers_->Await(SamplesIn(next_batch_ + 1)));
      const std::unique_ptr<PendingBatch> pending = producer_->Take(next_batch_++);
      workers_->Allow(SamplesIn(next_batch_ + setup_->config.prefetch()));
      absl::StatusOr<Batch> batch = Finish(*pending);
      if (!batch.ok()) {
        failure_ = batch.status();
        break;
      }
      progress_->place = producer_->PlaceAfter(SamplesIn(next_batch_));
      if (batch->size() > 0) return *std::move(batch);
    }
    workers_.reset();
    FF_RETURN_IF_ERROR(failure_);
    return std::nullopt;
  }

 private:
  int64_t SamplesIn(int64_t batches) const {
    return std::min(batches * setup_->config.batch_size(), producer_->samples());
  }

  absl::StatusOr<Batch> Finish(PendingBatch& pending) {
    const double fraction = setup_->config.max_error_fraction();
    const int64_t total = setup_->SampleCount(0);
    for (const PendingBatch::Outcome& outcome : pending.outcomes) {
      for (const BadSample& bad : outcome.bad) {
        if (reported_.insert(bad.index).second) on_bad_sample_(bad);
      }
      FF_RETURN_IF_ERROR(outcome.fatal);
      if (!outcome.bad.empty() &&
          static_cast<double>(++bad_places_) / static_cast<double>(total) > fraction) {
        return LimitExceeded(bad_places_, " of the epoch's ", total,
                             " samples are bad, more than max_error_fraction (", fraction,
                             ") allows; the last is ", outcome.bad[0].cause.message());
      }
    }
    return pending.builder.Finish();
  }

  std::shared_ptr<const EpochSetup> setup_;
  std::shared_ptr<EpochProgress> progress_;
  std::function<void(const BadSample&)> on_bad_sample_;
  std::shared_ptr<Producer> producer_;
  std::optional<OrderedWorkers> workers_;
  int64_t next_batch_ = 0;
  int64_t bad_places_ = 0;
  std::set<int64_t> reported_;
  absl::Status failure_;
};

}  // namespace

int64_t EpochSetup::places() const { return groups ? groups->size() : dataset->size(); }

int64_t EpochSetup::SampleCount(int64_t first_place) const {
  const int64_t left = std::max<int64_t>(places() - first_place, 0);
  if (config.drop_last())
    return left / config.world_size() / config.batch_size() * config.batch_size();
  return (left + config.world_size() - 1) / config.world_size();
}

int64_t EpochSetup::BatchCount(int64_t first_place) const {
  return (SampleCount(first_place) + config.batch_size() - 1) / config.batch_size();
}

std::unique_ptr<Epoch> StartThreadedEpoch(std::shared_ptr<const EpochSetup> setup,
                                          std::shared_ptr<EpochProgress> progress,
                                          std::function<void(const BadSample&)> on_bad_sample) {
  return std::make_unique<ThreadedEpoch>(std::move(setup), std::move(progress),
                                         std::move(on_bad_sample));
}

}  // namespace framefeed::internal
