#include "framefeed/loader/loader.h"

#include <cstdio>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/loader/fingerprint.h"
#include "framefeed/loader/threaded_epoch.h"

namespace framefeed {

namespace {

using internal::EpochShare;
using internal::Work;

void PrintBadSample(const BadSample& bad) {
  std::fprintf(stderr, "framefeed: bad sample: %s\n",
               internal::Printable(bad.cause.message()).c_str());
}

}  // namespace

struct Loader::Impl {
  EpochShare ShareFrom(const LoaderState& state) const {
    return {setup, state.epoch, state.place,
            state.grouped_ranks > 0 ? state.grouped_ranks : setup->config.world_size()};
  }

  uint64_t Fingerprint() {
    if (!fingerprint) fingerprint = internal::Fingerprint(*setup);
    return *fingerprint;
  }

  std::shared_ptr<const internal::EpochSetup> setup;
  std::function<void(const BadSample&)> on_bad_sample = PrintBadSample;
  std::optional<uint64_t> fingerprint;
  LoaderState next;
  std::optional<int64_t> finished_epoch;  // The one before a restored state that lies between two.
  std::optional<EpochShare> current;
  std::shared_ptr<std::atomic<int64_t>> current_place;
};

absl::StatusOr<Loader> Loader::Create(LoaderConfig config) try {
  Loader loader(std::make_shared<Impl>());
  FF_ASSIGN_OR_RETURN(loader.impl_->setup, internal::EpochSetup::Create(std::move(config)));
  if (loader.size() == 0 && loader.config().drop_last()) {
    return InvalidArgument("drop_last leaves no batch: the dataset has only ",
                           loader.dataset()->size(), " samples");
  }
  return loader;
} catch (...) {
  return internal::StatusOfException();
}

int64_t Loader::size() const { return impl_->ShareFrom({}).batches(); }
const std::shared_ptr<const Dataset>& Loader::dataset() const { return impl_->setup->dataset; }
const LoaderConfig& Loader::config() const { return impl_->setup->config; }

std::unique_ptr<Epoch> Loader::StartEpoch() {
  const LoaderState start = std::exchange(impl_->next, {.epoch = impl_->next.epoch + 1});
  impl_->finished_epoch.reset();
  impl_->current = impl_->ShareFrom(start);
  impl_->current_place = std::make_shared<std::atomic<int64_t>>(start.place);
  return internal::StartThreadedEpoch(*impl_->current, impl_->current_place, impl_->on_bad_sample);
}

void Loader::SetEpoch(int64_t epoch) {
  if (epoch != impl_->next.epoch) impl_->next = {.epoch = epoch};
  if (epoch == impl_->finished_epoch) impl_->next.place = impl_->ShareFrom({}).places();
  impl_->current.reset();
}

LoaderState Loader::SaveState() const {
  LoaderState state = impl_->next;
  if (const auto& current = impl_->current; current && !current->EndsBy(*impl_->current_place)) {
    state = {.epoch = current->epoch(),
             .place = *impl_->current_place,
             .grouped_ranks = impl_->setup->groups ? current->grouped_ranks() : 0};
  }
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
  const int64_t batch_size = setup.config.batch_size();
  if (state.epoch < 0 || state.epoch == INT64_MAX || state.grouped_ranks < 0 ||
      state.grouped_ranks * batch_size > limits::kRequestFrames || state.place < 0 ||
      state.place > impl_->ShareFrom(state).places() ||
      (setup.groups && state.place % batch_size != 0)) {
    return InvalidArgument("the loader state is damaged: this dataset has no place ", state.place,
                           " in an epoch ", state.epoch);
  }
  impl_->next = {.epoch = state.epoch,
                 .place = state.place,
                 .grouped_ranks = state.place > 0 ? state.grouped_ranks : 0};
  impl_->finished_epoch = state.place == 0 ? std::optional(state.epoch - 1) : std::nullopt;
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
          .frames_not_folded = meter.Total(Work::kFramesNotFolded)};
}

void Loader::SetBadSampleHandler(std::function<void(const BadSample&)> handler) {
  impl_->on_bad_sample = std::move(handler);
}

}  // namespace framefeed
