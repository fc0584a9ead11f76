#include "framefeed/loader/loader.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "framefeed/core/cpu_count.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/loader/pipeline.h"
#include "framefeed/loader/threaded_epoch.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed {
namespace {

void PrintBadSample(const BadSample& bad) {
  std::fprintf(stderr, "framefeed: bad sample: %s\n", std::string(bad.cause.message()).c_str());
}

// From the names of some samples, without their folders, so that a dataset may move.
uint64_t Fingerprint(const internal::EpochSetup& setup) {
  const Dataset& dataset = *setup.dataset;
  Random hash = Random(setup.config.seed()).Derive(setup.config.shuffle()).Derive(dataset.size());
  if (setup.groups) hash = hash.Derive(setup.config.batch_size()).Derive(setup.config.world_size());
  for (int64_t index = 0; index < dataset.size(); index += dataset.size() / 1024 + 1) {
    for (const unsigned char letter :
         std::filesystem::path(dataset.NameOf(index)).filename().string()) {
      hash = hash.Derive(letter);
    }
  }
  return hash.Bits();
}

}  // namespace

struct Loader::Impl {
  std::shared_ptr<const internal::EpochSetup> setup;
  std::function<void(const BadSample&)> on_bad_sample = PrintBadSample;
  LoaderState next;
  std::shared_ptr<const internal::EpochProgress> current;
};

absl::StatusOr<Loader> Loader::Create(LoaderConfig config) {
  FF_ASSIGN_OR_RETURN(auto dataset, internal::MakePipeline(config));
  if (config.rank() >= config.world_size())
    return InvalidArgument("rank must be less than world_size");
  if (config.threads() == 0) config.set_threads(UsableCores());
  if (!config.has_prefetch()) {
    config.set_prefetch(
        std::max(2, (2 * config.threads() + config.batch_size() - 1) / config.batch_size()));
  }
  // Buffers pass through the pool one batch at a time, and all wait there between epochs.
  // Padded batches usually come with masks, which take a buffer for each sample.
  if (!config.has_pad()) config.set_pad(dataset->wants_padding());
  const BufferPool pool((config.pad() ? 2 + std::min(config.batch_size(), 64) : 2) *
                        (config.prefetch() + 2));
  std::shared_ptr<const GroupSampler> groups;
  if (config.group_by_aspect_ratio()) {
    const std::vector<uint8_t> flags = dataset->aspect_groups();
    if (std::ssize(flags) != dataset->size())
      return InvalidArgument(
          "group_by_aspect_ratio needs a dataset that lists its sizes, such as Coco");
    if (int64_t{config.batch_size()} * config.world_size() > limits::kRequestFrames)
      return LimitExceeded("batch_size times world_size is too large to group");
    groups = std::make_shared<GroupSampler>(flags, config.batch_size(), config.world_size());
  }
  auto impl = std::make_shared<Impl>();
  impl->setup = std::make_shared<internal::EpochSetup>(
      internal::EpochSetup{std::move(config), std::move(dataset), pool, std::move(groups)});
  Loader loader(std::move(impl));
  if (loader.size() == 0) {
    return InvalidArgument("drop_last leaves no batch: the dataset has only ",
                           loader.dataset()->size(), " samples");
  }
  return loader;
}

int64_t Loader::size() const { return impl_->setup->BatchCount(0); }

const std::shared_ptr<const Dataset>& Loader::dataset() const { return impl_->setup->dataset; }

const LoaderConfig& Loader::config() const { return impl_->setup->config; }

std::unique_ptr<Epoch> Loader::StartEpoch() {
  const auto progress = std::make_shared<internal::EpochProgress>();
  progress->epoch = impl_->next.epoch++;
  progress->place = std::exchange(impl_->next.place, 0);
  impl_->current = progress;
  return internal::StartThreadedEpoch(impl_->setup, progress, impl_->on_bad_sample);
}

void Loader::SetEpoch(int64_t epoch) {
  if (epoch != impl_->next.epoch) impl_->next = {.epoch = epoch};
  impl_->current.reset();
}

LoaderState Loader::SaveState() const {
  LoaderState state = impl_->next;
  if (const auto& current = impl_->current;
      current && impl_->setup->SampleCount(current->place) > 0) {
    state = {.epoch = current->epoch, .place = current->place};
  }
  state.fingerprint = Fingerprint(*impl_->setup);
  return state;
}

absl::Status Loader::RestoreState(const LoaderState& state) {
  if (state.version != LoaderState().version) {
    return InvalidArgument("the loader state has version ", state.version,
                           ", which this release does not know");
  }
  if (state.fingerprint != Fingerprint(*impl_->setup) || state.place < 0 ||
      state.place > impl_->setup->places()) {
    return InvalidArgument("the loader state belongs to another dataset, seed or shuffle setting");
  }
  impl_->next = state;
  impl_->current.reset();
  return absl::OkStatus();
}

void Loader::SetBadSampleHandler(std::function<void(const BadSample&)> handler) {
  impl_->on_bad_sample = std::move(handler);
}

}  // namespace framefeed
