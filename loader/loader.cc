#include "framefeed/loader/loader.h"

#include <cstdio>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/loader/fingerprint.h"
#include "framefeed/loader/rank_choice.h"
#include "framefeed/loader/threaded_epoch.h"

namespace framefeed {

namespace {

using internal::Schedule;
using internal::Work;

void PrintBadSample(const BadSample& bad) {
  std::fprintf(stderr, "framefeed: bad sample: %s\n",
               internal::Printable(bad.cause.message()).c_str());
}

absl::StatusOr<std::shared_ptr<const Schedule>> FirstSchedule(
    const std::shared_ptr<const internal::EpochSetup>& setup) {
  FF_ASSIGN_OR_RETURN(auto schedule, Schedule::From(setup, {}));
  if (schedule->own_batches() == 0 && setup->config.drop_last()) {
    return InvalidArgument("drop_last leaves no batch: the dataset has only ",
                           setup->dataset->size(), " samples");
  }
  return schedule;
}

}  // namespace

struct Loader::Impl {
  bool HaveBegunNext(const internal::Prefetcher& workers) const {
    const bool is_whole_epoch = next.place == 0 && next.spread_done == 0 && !next_is_over;
    return is_whole_epoch && workers.schedule()->start().epoch == next.epoch &&
           !workers.MetTrouble();
  }

  absl::StatusOr<std::shared_ptr<const Schedule>> NextSchedule() {
    FF_RETURN_IF_ERROR(internal::CheckRankIsChosen(internal::LaunchedRanks(), setup->config));
    FF_ASSIGN_OR_RETURN(const auto schedule,
                        prepared ? std::exchange(prepared, nullptr) : Schedule::From(setup, next));
    return next_is_over ? schedule->AtItsEnd() : schedule;
  }

  void SetNext(const LoaderState& state) {
    next = state;
    next_is_over = false;
    prepared.reset();
  }

  uint64_t Fingerprint() {
    if (!fingerprint) fingerprint = internal::Fingerprint(*setup);
    return *fingerprint;
  }

  std::shared_ptr<const internal::EpochSetup> setup;
  std::function<void(const BadSample&)> on_bad_sample = PrintBadSample;
  std::optional<uint64_t> fingerprint;
  std::shared_ptr<const Dataset> dataset;
  int64_t batches = 0;

  LoaderState next;
  std::shared_ptr<const Schedule> prepared;  // That of `next`, if it has been made already.
  std::optional<int64_t> finished_epoch;  // The one before a restored state that lies between two.
  bool next_is_over = false;              // It is that epoch.
  std::shared_ptr<const Schedule> current;
  std::shared_ptr<std::atomic<int64_t>> consumed;  // Of its batches.
  std::shared_ptr<internal::Relay> relay = std::make_shared<internal::Relay>();
};

absl::StatusOr<Loader> Loader::Create(LoaderConfig config) try {
  auto impl = std::make_shared<Impl>();
  FF_ASSIGN_OR_RETURN(impl->setup, internal::EpochSetup::Create(std::move(config)));
  impl->dataset = impl->setup->dataset;
  FF_ASSIGN_OR_RETURN(impl->prepared, FirstSchedule(impl->setup));
  impl->batches = impl->prepared->own_batches();
  return Loader(std::move(impl));
} catch (...) {
  return internal::StatusOfException();
}

int64_t Loader::size() const { return impl_->batches; }
const std::shared_ptr<const Dataset>& Loader::dataset() const { return impl_->dataset; }
const LoaderConfig& Loader::config() const { return impl_->setup->config; }

std::unique_ptr<Epoch> Loader::StartEpoch() {
  internal::EpochStart start = {.workers = std::move(*impl_->relay->Lock()),
                                .relay = impl_->relay,
                                .consumed = std::make_shared<std::atomic<int64_t>>(0),
                                .on_bad_sample = impl_->on_bad_sample};
  if (start.workers && !impl_->HaveBegunNext(*start.workers))
    start.misled = std::move(start.workers);
  start.schedule = start.workers ? start.workers->schedule()
                                 : internal::Guarded([this] { return impl_->NextSchedule(); });
  impl_->current = start.schedule.value_or(nullptr);
  impl_->consumed = start.consumed;
  if (start.schedule.ok()) {
    impl_->current->meter()->PassTo(*impl_->setup->meter);
    impl_->SetNext({.epoch = impl_->next.epoch + 1});
    impl_->finished_epoch.reset();
  }
  return internal::StartThreadedEpoch(std::move(start));
}

void Loader::SetEpoch(int64_t epoch) {
  if (epoch != impl_->next.epoch) impl_->SetNext({.epoch = epoch});
  impl_->next_is_over = epoch == impl_->finished_epoch;
  impl_->current.reset();
}

absl::Status Loader::SetFirstBatch(int64_t batch) try {
  FF_ASSIGN_OR_RETURN(const auto whole, Schedule::From(impl_->setup, {.epoch = impl_->next.epoch}));
  if (batch < 0 || batch >= whole->own_batches())
    return OutOfRange("there is no batch ", batch, " among ", whole->own_batches());
  impl_->SetNext(whole->StateAfter(batch));
  impl_->current.reset();
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

absl::Status Loader::SetRank(int rank, int world_size) try {
  if (config().has_rank() && config().has_world_size() && rank == config().rank() &&
      world_size == config().world_size())
    return absl::OkStatus();
  FF_ASSIGN_OR_RETURN(const auto setup, impl_->setup->ForRank(rank, world_size));
  FF_ASSIGN_OR_RETURN(const auto first, FirstSchedule(setup));
  impl_->setup = setup;
  impl_->batches = first->own_batches();
  impl_->prepared.reset();
  // Workers that have begun the next epoch did so for the old rank.
  impl_->relay = std::make_shared<internal::Relay>();
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

LoaderState Loader::SaveState() const {
  LoaderState state = impl_->next;
  if (impl_->next_is_over) state = {.epoch = state.epoch + 1};
  if (impl_->current) state = impl_->current->StateAfter(*impl_->consumed);
  state.fingerprint = impl_->Fingerprint();
  return state;
}

absl::Status Loader::RestoreState(const LoaderState& state) try {
  if (state.version < 1 || state.version > LoaderState().version) {
    return InvalidArgument("the loader state has version ", state.version,
                           ", which this release does not know");
  }
  const internal::EpochSetup& setup = *impl_->setup;
  if (state.fingerprint != impl_->Fingerprint() &&
      state.fingerprint != internal::FingerprintOfVersion2(setup) &&
      state.fingerprint != internal::FingerprintOfVersion1(setup)) {
    return InvalidArgument("the loader state belongs to another dataset, seed or shuffle setting");
  }
  const absl::Status damaged =
      InvalidArgument("the loader state is damaged: this dataset has no place ", state.place,
                      " in an epoch ", state.epoch);
  if (state.epoch < 0 || state.epoch == INT64_MAX || state.grouped_ranks < 0 ||
      int64_t{state.grouped_ranks} * setup.config.batch_size() > limits::kRequestFrames) {
    return damaged;
  }
  const bool between_epochs = state.place == 0 && state.spread_done == 0;
  const LoaderState start = between_epochs ? LoaderState{.epoch = state.epoch} : state;
  const auto schedule = Schedule::From(impl_->setup, start);
  if (!schedule.ok()) return damaged;
  impl_->SetNext(start);
  impl_->next.version = LoaderState().version;
  impl_->prepared = *schedule;
  impl_->finished_epoch = between_epochs ? std::optional(state.epoch - 1) : std::nullopt;
  impl_->current.reset();
  return absl::OkStatus();
} catch (...) {
  return internal::StatusOfException();
}

LoaderStats Loader::stats() const {
  const internal::WorkMeter& meter = *impl_->setup->meter;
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
          .frames_decoded = meter.Total(Work::kFramesDecoded)};
}

void Loader::SetBadSampleHandler(std::function<void(const BadSample&)> handler) {
  impl_->on_bad_sample = std::move(handler);
}

}  // namespace framefeed
