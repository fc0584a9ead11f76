#include "framefeed/loader/epoch_setup.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/config/unused_options.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/loader/bound_order.h"
#include "framefeed/loader/rank_choice.h"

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
  return absl::OkStatus();
}

void FillInPrefetch(bool on_gpu, LoaderConfig& config) {
  constexpr int kDefaultMebibytes = 1024;
  if (!config.has_prefetch_memory())
    config.set_prefetch_memory(config.has_prefetch() || on_gpu ? 0 : kDefaultMebibytes);
  if (config.has_prefetch()) return;
  const int visits = std::max(config.batch_size() * SpreadOf(config) / RepeatsOf(config), 1);
  // An order may have batch sizes of its own.
  const bool size_is_known = config.has_batch_size() || !config.has_order();
  const int steps_for_threads = size_is_known ? (2 * config.threads() + visits - 1) / visits : 0;
  config.set_prefetch(std::min(std::max(2, steps_for_threads) * SpreadOf(config), 4096));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const EpochSetup>> EpochSetup::Create(LoaderConfig config) {
  if (config.ranks_from_torchrun()) FF_RETURN_IF_ERROR(TakeRanksFromTorchrun(config));
  FF_ASSIGN_OR_RETURN(const Device device, Device::Parse(config.device()));
  FF_ASSIGN_OR_RETURN(Gpu* const gpu, Gpu::Of(device));
  FF_RETURN_IF_ERROR(ApplyRules(config));
  if (config.evaluation()) FF_RETURN_IF_ERROR(ApplyEvaluationDefaults(config));
  WarnOfUnusedOptions("", config);
  FF_RETURN_IF_ERROR(CheckSharing(config));
  if (config.threads() == 0) config.set_threads(UsableCores());
  std::vector<std::shared_ptr<const BatchTransform>> batch_transforms;
  for (const google::protobuf::Any& options : config.batch_transforms()) {
    FF_ASSIGN_OR_RETURN(batch_transforms.emplace_back(), Registry<BatchTransform>::Create(options));
  }
  FF_ASSIGN_OR_RETURN(auto dataset, Pipeline::Create(config));

  FillInPrefetch(gpu != nullptr, config);
  if (!config.has_pad()) config.set_pad(dataset->table().wants_padding());
  // Buffers pass through the pool one batch at a time, and all wait there between epochs.
  // Padded batches usually come with masks, which take a buffer for each sample.
  constexpr int kStacks = 2;
  const int per_batch = kStacks + (config.pad() ? std::min(config.batch_size(), 64) : 0);
  const BufferPool pool(per_batch * (config.prefetch() + 1 + SpreadOf(config)));
  const DType float_type =
      std::array{DType::kFloat32, DType::kFloat16, DType::kBfloat16}[config.float_type()];
  const int64_t class_count = batch_transforms.empty() ? 0 : std::ssize(dataset->table().classes());
  return std::make_shared<EpochSetup>(EpochSetup{std::move(config), std::move(dataset),
                                                 std::move(batch_transforms), pool, gpu, float_type,
                                                 class_count});
}

absl::StatusOr<std::shared_ptr<const EpochSetup>> EpochSetup::ForRank(int rank,
                                                                      int world_size) const {
  auto setup = std::make_shared<EpochSetup>(*this);
  setup->config.set_rank(rank);
  setup->config.set_world_size(world_size);
  FF_RETURN_IF_ERROR(CheckSharing(setup->config));
  FF_RETURN_IF_ERROR(CheckGroupSize(setup->config));
  return setup;
}

absl::Status CheckRankIsChosen(int ranks, const LoaderConfig& config) {
  const absl::Status status = CheckRankIsChosen(
      ranks, config.has_rank(),
      config.has_world_size() ? std::optional(config.world_size()) : std::nullopt);
  if (status.ok()) return status;
  return InvalidArgument(status.message(),
                         ". `ranks_from_torchrun` takes both from the launcher, and "
                         "framefeed.torch.Loader from torch.distributed once that is initialised");
}

absl::Status EpochSetup::TransformBatch(Batch& batch, Random random) const {
  const WorkScope transforming(Work::kTransforming);
  batch.class_count = class_count;
  for (size_t i = 0; i < batch_transforms.size() && batch.size() > 0; ++i) {
    const auto apply = [&] { return batch_transforms[i]->Apply(batch, random.Derive(i)); };
    FF_RETURN_IF_ERROR(WithContext(Guarded(apply), absl::StrCat("batch_transforms[", i, "]")));
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
