#include "framefeed/loader/loader.h"

#include <cstdio>
#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/loader/fingerprint.h"
#include "framefeed/loader/queued_epoch.h"
#include "framefeed/loader/state_migrations.h"
#include "framefeed/loader/thread_executor.h"
#include "framefeed/pipeline/rank_choice.h"

namespace framefeed {

namespace {

using internal::BatchQueue;
using internal::LoaderPosition;
using internal::Position;
using internal::QueuedEpoch;
using internal::Schedule;
using internal::Work;

void PrintBadSample(const BadSample& bad) {
  std::fprintf(stderr, "framefeed: bad sample: %s\n",
               internal::Printable(bad.cause.message()).c_str());
}

}  // namespace

// A loader is a position and a queue. The queue only saves time: it is replaced whenever it stands
// elsewhere.
struct Loader::Impl {
  explicit Impl(const std::shared_ptr<const internal::Spec>& spec)
      : pipeline(std::make_shared<internal::Pipeline>(spec)),
        batch_pipeline(pipeline),
        schedule(spec) {}

  // Takes the schedule of a rank, and counts its batches.
  absl::Status Follow(const Schedule& chosen, std::shared_ptr<const internal::Pipeline> maker) {
    FF_ASSIGN_OR_RETURN(auto first, BatchQueue::At({}, maker, chosen, totals));
    const int64_t count = chosen.FilledBatchesLeft(first->front());
    if (count == 0 && chosen.spec().drop_last) {
      return InvalidArgument("drop_last leaves no batch: the dataset has only ",
                             pipeline->table().size(), " samples");
    }
    batch_pipeline = std::move(maker);
    schedule = chosen;
    batches = count;
    queue = std::move(first);
    return absl::OkStatus();
  }

  absl::Status ClaimQueue(const LoaderState& next) {
    if (queue && queue->Claim(next, executors)) return absl::OkStatus();
    // The old workers and their batches go before the new ones come.
    queue.reset();
    FF_ASSIGN_OR_RETURN(queue, BatchQueue::At(next, batch_pipeline, schedule, totals));
    queue->Claim(next, executors);
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Epoch>> StartEpoch() {
    position.LeaveEpoch();
    FF_RETURN_IF_ERROR(internal::CheckRankIsChosen(internal::LaunchedRanks(), schedule.spec()));
    if (position.next_is_empty()) {
      position = LoaderPosition(position.next_start());
      return std::make_unique<QueuedEpoch>(absl::OkStatus());
    }
    FF_RETURN_IF_ERROR(ClaimQueue(position.next_start()));
    auto progress = std::make_shared<internal::Progress>(queue->front());
    auto epoch = std::make_unique<QueuedEpoch>(queue, progress, totals, on_bad_sample);
    position = LoaderPosition::Following(std::move(progress));
    return epoch;
  }

  uint64_t Fingerprint() {
    if (!fingerprint) fingerprint = internal::Fingerprint(schedule.spec());
    return *fingerprint;
  }

  const std::shared_ptr<const internal::Pipeline> pipeline;
  const std::shared_ptr<internal::WorkMeter> totals = std::make_shared<internal::WorkMeter>();
  std::function<void(const BadSample&)> on_bad_sample = PrintBadSample;
  std::optional<uint64_t> fingerprint;
  internal::Process process;
  internal::ExecutorFactory executors = {internal::StartThreadExecutor};
  std::shared_ptr<const internal::Pipeline> batch_pipeline;  // It has the process's device.
  Schedule schedule;
  int64_t batches = 0;

  LoaderPosition position;
  std::shared_ptr<BatchQueue> queue;
};

absl::StatusOr<Loader> Loader::Create(LoaderConfig config) try {
  FF_ASSIGN_OR_RETURN(const auto spec, internal::Resolve(std::move(config)));
  auto impl = std::make_shared<Impl>(spec);
  FF_RETURN_IF_ERROR(impl->Follow(Schedule(spec), impl->pipeline));
  return Loader(std::move(impl));
} catch (...) {
  return internal::StatusOfException();
}

int64_t Loader::size() const { return impl_->batches; }
const Table& Loader::table() const { return pipeline().table(); }
const LoaderConfig& Loader::config() const { return spec().config; }
const internal::Pipeline& Loader::pipeline() const { return *impl_->pipeline; }
const internal::Spec& Loader::spec() const { return impl_->schedule.spec(); }

std::unique_ptr<Epoch> Loader::StartEpoch() {
  auto epoch = internal::Guarded([this] { return impl_->StartEpoch(); });
  if (!epoch.ok()) return std::make_unique<QueuedEpoch>(epoch.status());
  return *std::move(epoch);
}

void Loader::SetEpoch(int64_t epoch) { impl_->position.Choose(epoch); }

absl::Status Loader::SetFirstBatch(int64_t batch) try {
  if (batch < 0 || batch >= size())
    return OutOfRange("there is no batch ", batch, " among ", size());
  const int64_t epoch = impl_->position.next_epoch();
  FF_ASSIGN_OR_RETURN(const Position start, impl_->schedule.Locate({.epoch = epoch}));
  impl_->position = LoaderPosition(batch == 0 ? LoaderState{.epoch = epoch}
                                              : Schedule::StateAt(Schedule::After(start, batch)));
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

absl::Status Loader::SetRank(int rank, int world_size) try {
  if (config().has_rank() && config().has_world_size() && rank == spec().rank &&
      world_size == spec().world_size)
    return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(auto shared, internal::ForRank(spec(), rank, world_size));
  return impl_->Follow(Schedule(std::move(shared)), impl_->batch_pipeline);
} catch (...) {
  return internal::StatusOfException();
}

absl::Status Loader::SetProcess(const internal::Process& process) try {
  if (process == impl_->process) return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const auto moved, internal::ForProcess(spec(), process));
  FF_RETURN_IF_ERROR(impl_->Follow(Schedule(moved), std::make_shared<internal::Pipeline>(moved)));
  impl_->process = process;
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

void Loader::SetExecutors(internal::ExecutorFactory executors) {
  impl_->executors = std::move(executors);
  impl_->queue.reset();
}

LoaderState Loader::SaveState() const {
  LoaderState state = impl_->position.state();
  state.fingerprint = impl_->Fingerprint();
  return state;
}

absl::Status Loader::RestoreState(const LoaderState& state) try {
  if (state.version < 1 || state.version > LoaderState().version) {
    return InvalidArgument("the loader state has version ", state.version,
                           ", which this release does not know");
  }
  if (state.fingerprint != impl_->Fingerprint() &&
      !internal::IsEarlierFingerprint(state.fingerprint, spec())) {
    return InvalidArgument(
        "the loader state belongs to another dataset, seed or order; the rows and their times, the "
        "classes, the weights and the repeats must be the same too");
  }
  LoaderPosition restored = LoaderPosition::Restored(state);
  auto queue =
      BatchQueue::At(restored.next_start(), impl_->batch_pipeline, impl_->schedule, impl_->totals);
  if (!queue.ok() || state.epoch < 0 || state.epoch == INT64_MAX) {
    return InvalidArgument("the loader state is damaged: this dataset has no place ", state.place,
                           " in an epoch ", state.epoch);
  }
  impl_->position = std::move(restored);
  impl_->queue = *std::move(queue);
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

LoaderStats Loader::stats() const {
  const internal::WorkMeter& meter = *impl_->totals;
  const auto seconds = [&](Work work) { return static_cast<double>(meter.Total(work)) / 1e9; };
  return {.reading_seconds = seconds(Work::kReading),
          .decoding_seconds = seconds(Work::kDecoding),
          .transforming_seconds = seconds(Work::kTransforming),
          .waiting_seconds = seconds(Work::kWaiting),
          .batches = meter.Total(Work::kBatches),
          .samples = meter.Total(Work::kSamples),
          .bad_samples = meter.Total(Work::kBadSamples),
          .bytes_read = meter.Total(Work::kBytesRead),
          .frames_decoded_on_gpu = meter.Total(Work::kFramesDecodedOnGpu),
          .frames_decoded_on_cpu = meter.Total(Work::kFramesDecodedOnCpu),
          .frames_not_folded = meter.Total(Work::kFramesNotFolded),
          .frames_decoded = meter.Total(Work::kFramesDecoded),
          .cache_hits = meter.Total(Work::kCacheHits),
          .cache_misses = meter.Total(Work::kCacheMisses)};
}

void Loader::SetBadSampleHandler(std::function<void(const BadSample&)> handler) {
  impl_->on_bad_sample = std::move(handler);
}

}  // namespace framefeed
