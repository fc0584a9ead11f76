#include "framefeed/pipeline/spec.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/io/known_files.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/pipeline/rank_choice.h"
#include "framefeed/sampling/buckets.pb.h"
#include "framefeed/sampling/budget.pb.h"
#include "framefeed/sampling/group_by_aspect_ratio.pb.h"
#include "framefeed/sampling/multi_scale.pb.h"
#include "framefeed/sampling/shuffle.pb.h"
#include "framefeed/sampling/weighted.pb.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/base/view_count.h"

namespace framefeed::internal {

namespace {

absl::Status TakeRanksFromTorchrun(LoaderConfig& config) {
  if (config.has_rank() || config.has_world_size())
    return InvalidArgument("ranks_from_torchrun replaces rank and world_size, so leave those out");
  config.clear_ranks_from_torchrun();
  const char* const rank_text = std::getenv("RANK");
  const char* const size_text = std::getenv("WORLD_SIZE");
  if (!rank_text && !size_text) return absl::OkStatus();
  int rank = 0;
  int size = 0;
  if (!rank_text || !size_text || !absl::SimpleAtoi(rank_text, &rank) ||
      !absl::SimpleAtoi(size_text, &size) || rank < 0 || rank >= size) {
    return InvalidArgument(
        "ranks_from_torchrun needs the variable RANK to be a number from 0 to below WORLD_SIZE, "
        "but they are '",
        rank_text ? rank_text : "", "' and '", size_text ? size_text : "", "'");
  }
  config.set_rank(rank);
  config.set_world_size(size);
  if (const char* local = std::getenv("LOCAL_RANK"); local && config.device() == "cuda")
    config.set_device(absl::StrCat("cuda:", local));
  return absl::OkStatus();
}

bool GroupsByAspectRatio(const LoaderConfig& config) {
  return config.group_by_aspect_ratio() || config.order().Is<GroupByAspectRatioOptions>();
}

bool NamesAnOrderOfEachOnce(const LoaderConfig& config) {
  return config.order().Is<ShuffleOptions>() || config.order().Is<SequentialOptions>();
}

absl::Status CheckSharing(const LoaderConfig& config) {
  if (config.rank() < 0) return InvalidArgument("rank must not be negative");
  if (config.rank() >= config.world_size())
    return InvalidArgument("rank must be less than world_size");
  const char* const conflict = config.drop_last()               ? "drop_last"
                               : config.group_by_aspect_ratio() ? "group_by_aspect_ratio"
                               : config.on_error() == LoaderConfig::REPLACE ? "on_error: replace"
                                                                            : nullptr;
  if (config.evaluation() && conflict)
    return InvalidArgument("evaluation visits each sample exactly once, which ", conflict,
                           " would not");
  // Grouping fills a step for all ranks at once, so that step must have a bounded size.
  if (GroupsByAspectRatio(config) &&
      int64_t{config.batch_size()} * config.world_size() > limits::kRequestFrames)
    return LimitExceeded("batch_size times world_size is too large to group");
  return absl::OkStatus();
}

absl::Status CheckCollate(const LoaderConfig& config, const Device& device) {
  if (!config.has_collate()) return absl::OkStatus();
  if (config.pad())
    return InvalidArgument("collate replaces pad; leave that out, and pad in the function");
  if (!config.batch_transforms().empty()) {
    return InvalidArgument(
        "batch_transforms need a stacked batch, which collate replaces; leave "
        "them out, and do their work in the function");
  }
  if (!device.is_cpu()) {
    return InvalidArgument(
        "collate gets pictures on the CPU, so leave out device; "
        "framefeed.torch.Loader's own `device` moves the function's result");
  }
  return absl::OkStatus();
}

Repeats RepeatsOf(const LoaderConfig& config) {
  if (!config.has_repeats()) return {};
  const LoaderConfig::Repeats& repeats = config.repeats();
  return {repeats.count(), repeats.spread() ? repeats.count() : 1, repeats.same_frames()};
}

// The order that a config names or implies.
Registry<Order>::Result OrderOf(const LoaderConfig& config, bool has_weights) {
  if (config.has_order() && config.group_by_aspect_ratio())
    return InvalidArgument("order replaces group_by_aspect_ratio, so leave that out");
  if (NamesAnOrderOfEachOnce(config) && has_weights)
    return InvalidArgument(
        "this order takes each sample once, whatever the weights of the Mix; leave out either "
        "`order` or the weights");
  if (config.shuffle() && config.order().Is<SequentialOptions>())
    return InvalidArgument(
        "the order Sequential does not shuffle; leave out either it or `shuffle`");
  if (config.has_order()) return Registry<Order>::Create(config.order());
  if (config.group_by_aspect_ratio()) return Registry<Order>::Create(GroupByAspectRatioOptions());
  if (has_weights) return Registry<Order>::Create(WeightedOptions());
  return config.shuffle() ? Registry<Order>::Create(ShuffleOptions())
                          : Registry<Order>::Create(SequentialOptions());
}

Order::Bound BindOrder(const LoaderConfig& config, const std::shared_ptr<const Dataset>& dataset) {
  const OrderSettings settings = {.batch_size = config.batch_size(),
                                  .samples_per_visit = RepeatsOf(config).in_one_batch(),
                                  .shuffle = config.shuffle() || !config.has_shuffle(),
                                  .evaluation = config.evaluation(),
                                  .threads = config.threads(),
                                  .has_batch_size = config.has_batch_size()};
  const std::shared_ptr<const Table> table(dataset, &dataset->table());
  FF_ASSIGN_OR_RETURN(const auto order, OrderOf(config, !settings.WeightsOf(*table).empty()));
  FF_ASSIGN_OR_RETURN(auto arranger, order->Bind(table, settings));
  if (config.evaluation() && arranger->repeats_samples())
    return InvalidArgument(
        "evaluation visits each sample exactly once, which this order would not");
  if (!arranger->BucketOf(0) && !arranger->has_budget())
    FF_RETURN_IF_ERROR(settings.VisitsIn(config.batch_size()).status());
  return arranger;
}

// Sets or clears each key whose default depends on the process.
void CopySpeedKeys(const LoaderConfig& from, LoaderConfig& to) {
  to.set_threads(from.threads());
  to.clear_prefetch();
  to.clear_prefetch_memory();
  if (from.has_prefetch()) to.set_prefetch(from.prefetch());
  if (from.has_prefetch_memory()) to.set_prefetch_memory(from.prefetch_memory());
}

absl::StatusOr<Resources> ResourcesOf(const LoaderConfig& config) {
  Resources resources = {.files = std::make_shared<KnownFiles>(),
                         .frames_vary = !config.evaluation()};
  if (!config.has_cache()) return resources;
  const LoaderConfig::Cache& cache = config.cache();
  const std::optional<int64_t> bytes =
      cache.has_size_gb() ? std::optional(std::llround(cache.size_gb() * 1e9)) : std::nullopt;
  FF_ASSIGN_OR_RETURN(resources.cache,
                      WithContext(DiskCache::Open(cache.folder(), bytes), "cache"));
  resources.short_side = cache.short_side();
  return resources;
}

absl::Status MakeComponents(Spec& spec) {
  const LoaderConfig& config = spec.config;
  for (const google::protobuf::Any& options : config.batch_transforms()) {
    FF_ASSIGN_OR_RETURN(spec.batch_transforms.emplace_back(),
                        Registry<BatchTransform>::Create(options, spec.resources));
  }
  if (config.has_collate()) {
    FF_ASSIGN_OR_RETURN(spec.collator,
                        Registry<Collator>::Create(config.collate(), spec.resources));
  }
  FF_ASSIGN_OR_RETURN(spec.transform, SequenceOf(config.transforms(), spec.resources));
  FF_ASSIGN_OR_RETURN(spec.dataset, Registry<Dataset>::Create(config.dataset(), spec.resources));
  if (spec.table().size() < 1) return InvalidArgument("the dataset is empty");
  FF_ASSIGN_OR_RETURN(spec.order, BindOrder(config, spec.dataset));
  return absl::OkStatus();
}

void ResolveBatches(Spec& spec) {
  LoaderConfig& config = spec.config;
  if (!config.has_pad()) config.set_pad(spec.table().wants_padding() && !config.has_collate());
  spec.seed = config.seed();
  spec.evaluation = config.evaluation();
  spec.matrices = config.matrices();
  spec.repeats = RepeatsOf(config);
  spec.visits_per_step = std::max(config.batch_size() / spec.repeats.in_one_batch(), 1);
  spec.drop_last = config.drop_last();
  spec.fill_batches = config.fill_batches();
  spec.rank = config.rank();
  spec.world_size = config.world_size();
  spec.on_error = config.on_error();
  spec.max_error_fraction = config.max_error_fraction();
  spec.pad = config.pad();
  spec.float_type =
      std::array{DType::kFloat32, DType::kFloat16, DType::kBfloat16}[config.float_type()];
}

void ResolvePrefetch(Spec& spec, const Process& process = {}) {
  constexpr int kLeastMebibytes = 1024;
  constexpr int kMebibytesForEachCore = 128;
  constexpr int kMostBatches = 4096;
  // The rank's own memory does not grow with other machines' cores.
  constexpr int kMostRemoteCores = 32;
  LoaderConfig& config = spec.config;
  const bool is_remote = process.workers > 0;
  const int threads = is_remote ? process.workers * process.worker_threads : config.threads();
  // A GPU's memory does not grow with the cores, and the model needs it.
  const int cores = spec.gpu ? 0 : std::min(threads, is_remote ? kMostRemoteCores : UsableCores());
  const int by_default = std::max(kLeastMebibytes, kMebibytesForEachCore * cores);
  if (!config.has_prefetch_memory())
    config.set_prefetch_memory(config.has_prefetch() ? 0 : by_default);
  if (!config.has_prefetch()) {
    spec.visits_ahead = 2 * threads;
    // An order may have batch sizes of its own, which the queue finds as it goes.
    const int steps = config.has_order() ? 0 : (spec.visits_ahead - 1) / spec.visits_per_step + 1;
    // A worker makes whole steps, and has the next at hand while the last one travels.
    const int64_t least = std::max(2, 2 * process.workers);
    const int64_t batches = std::max<int64_t>(least, steps) * spec.repeats.batches;
    config.set_prefetch(static_cast<int>(std::min<int64_t>(batches, kMostBatches)));
  }
  spec.threads = config.threads();
  spec.prefetch = config.prefetch();
  spec.prefetch_bytes = int64_t{config.prefetch_memory()} << 20;
  spec.prefetch_next_epoch = config.prefetch_next_epoch();

  // Buffers pass through the pool one batch at a time, and all wait there between epochs.
  // Padded batches usually come with masks, which take a buffer for each sample. So do the
  // pictures that a collator gets.
  constexpr int kStacks = 2;
  const int per_batch =
      kStacks + (spec.pad || spec.collator ? std::min(config.batch_size(), 64) : 0);
  const int most_ahead = std::max(
      spec.prefetch,
      config.has_order() ? std::min(spec.visits_ahead * spec.repeats.batches, kMostBatches) : 0);
  spec.idle_buffers = per_batch * (most_ahead + 1 + spec.repeats.batches);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Spec>> Resolve(LoaderConfig config, CacheUse use) {
  auto spec = std::make_shared<Spec>();
  if (config.ranks_from_torchrun()) FF_RETURN_IF_ERROR(TakeRanksFromTorchrun(config));
  FF_ASSIGN_OR_RETURN(const Device device, Device::Parse(config.device()));
  FF_RETURN_IF_ERROR(CheckCollate(config, device));
  FF_ASSIGN_OR_RETURN(spec->gpu, Gpu::Of(device));
  FF_RETURN_IF_ERROR(ApplyRules(config));
  if (config.evaluation()) FF_RETURN_IF_ERROR(ApplyEvaluationDefaults(config));
  WarnOfUnusedOptions("", config);
  FF_RETURN_IF_ERROR(CheckSharing(config));
  FF_RETURN_IF_ERROR(CheckViewCount(config));
  CopySpeedKeys(config, spec->spelt_speed_keys);
  if (config.threads() == 0) config.set_threads(UsableCores());
  FF_ASSIGN_OR_RETURN(spec->resources, ResourcesOf(config));
  spec->resources.is_trial = use == CacheUse::kTrial;
  spec->config = std::move(config);
  FF_RETURN_IF_ERROR(MakeComponents(*spec));
  ResolveBatches(*spec);
  ResolvePrefetch(*spec);
  return spec;
}

absl::StatusOr<std::shared_ptr<const Spec>> ForRank(const Spec& spec, int rank, int world_size) {
  auto shared = std::make_shared<Spec>(spec);
  shared->config.set_rank(rank);
  shared->config.set_world_size(world_size);
  FF_RETURN_IF_ERROR(CheckSharing(shared->config));
  ResolveBatches(*shared);
  return shared;
}

absl::StatusOr<std::shared_ptr<const Spec>> ForProcess(const Spec& spec, const Process& process) {
  auto moved = std::make_shared<Spec>(spec);
  LoaderConfig& config = moved->config;
  moved->keeps_step = process.keeps_step;
  if (process.gpu) {
    const Device device = {Device::Kind::kCuda, *process.gpu};
    FF_RETURN_IF_ERROR(CheckCollate(config, device));
    FF_ASSIGN_OR_RETURN(moved->gpu, Gpu::Of(device));
    config.set_device(device.name());
  }
  CopySpeedKeys(spec.spelt_speed_keys, config);
  if (config.threads() == 0) config.set_threads(UsableCoresAmong(process.local_ranks));
  ResolvePrefetch(*moved, process);
  return moved;
}

absl::Status CheckRankIsChosen(int ranks, const Spec& spec) {
  const absl::Status status = CheckRankIsChosen(
      ranks, spec.config.has_rank(),
      spec.config.has_world_size() ? std::optional(spec.world_size) : std::nullopt);
  if (status.ok()) return status;
  return InvalidArgument(status.message(),
                         ". `ranks_from_torchrun` takes both from the launcher, and "
                         "framefeed.torch.Loader from torch.distributed once that is initialised");
}

void MoveToCpu(LoaderConfig& config) {
  config.clear_device();
  config.clear_float_type();
}

LoaderConfig WithoutBatchKeys(const LoaderConfig& config) {
  LoaderConfig samples;
  if (config.has_dataset()) *samples.mutable_dataset() = config.dataset();
  *samples.mutable_transforms() = config.transforms();
  if (config.has_cache()) *samples.mutable_cache() = config.cache();
  samples.set_seed(config.seed());
  samples.set_evaluation(config.evaluation());
  samples.set_matrices(config.matrices());
  samples.set_threads(config.threads());
  // A sample's bucket decides its shape, and an order from outside may have buckets too.
  const bool has_no_buckets = !config.has_order() || NamesAnOrderOfEachOnce(config) ||
                              config.order().Is<WeightedOptions>() ||
                              config.order().Is<BudgetOptions>() ||
                              config.order().Is<GroupByAspectRatioOptions>();
  if (!has_no_buckets) *samples.mutable_order() = config.order();
  return samples;
}

absl::StatusOr<LoaderConfig> ForWorkers(LoaderConfig config) {
  FF_ASSIGN_OR_RETURN(const Device device, Device::Parse(config.device()));
  if (!device.is_cpu()) {
    return InvalidArgument(
        "workers make their batches on the CPU, so leave the key `device` out of the config; the "
        "loader's own argument `device` moves the batches");
  }
  config.clear_ranks_from_torchrun();
  config.clear_rank();
  config.clear_world_size();
  return config;
}

absl::StatusOr<LoaderConfig> PartOf(LoaderConfig config, int number, int count, int threads) {
  MoveToCpu(config);
  config.clear_ranks_from_torchrun();
  config.clear_collate();
  config.clear_drop_last();
  config.clear_fill_batches();
  config.clear_group_by_aspect_ratio();
  config.clear_repeats();
  if (!config.order().Is<BucketsOptions>() && !config.order().Is<MultiScaleOptions>())
    config.clear_order();
  config.set_prefetch_next_epoch(false);
  if (config.on_error() == LoaderConfig::REPLACE) config.set_on_error(LoaderConfig::SKIP);
  // The limit is for a whole dataset; a small part could pass it with one bad file.
  config.set_max_error_fraction(std::min(config.max_error_fraction() * count, 1.0));
  // Evaluation is set only to share the samples, which must stay those of the config.
  if (!config.evaluation()) FF_RETURN_IF_ERROR(KeepTrainingDefaults(config));
  config.set_evaluation(true);
  config.set_rank(number);
  config.set_world_size(count);
  config.set_threads(threads);
  return config;
}

}  // namespace framefeed::internal
