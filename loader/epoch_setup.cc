#include "framefeed/loader/epoch_setup.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/numbers.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/threads/cpu_count.h"
#include "framefeed/kernels/gpu/gpu.h"
#include "framefeed/loader/pipeline.h"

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

absl::StatusOr<std::shared_ptr<const GroupSampler>> GroupsOf(const LoaderConfig& config,
                                                             const Dataset& dataset) {
  if (!config.group_by_aspect_ratio()) return nullptr;
  const std::vector<uint8_t> flags = dataset.aspect_groups();
  if (std::ssize(flags) != dataset.size())
    return InvalidArgument(
        "group_by_aspect_ratio needs a dataset that lists its sizes, such as Coco");
  if (int64_t{config.batch_size()} * config.world_size() > limits::kRequestFrames)
    return LimitExceeded("batch_size times world_size is too large to group");
  return std::make_shared<GroupSampler>(flags, config.batch_size(), config.world_size());
}

}  // namespace

absl::StatusOr<std::shared_ptr<const EpochSetup>> EpochSetup::Create(LoaderConfig config) {
  if (config.ranks_from_torchrun()) FF_RETURN_IF_ERROR(TakeRanksFromTorchrun(config));
  FF_ASSIGN_OR_RETURN(const Device device, Device::Parse(config.device()));
  FF_ASSIGN_OR_RETURN(Gpu* const gpu, Gpu::Of(device));
  if (gpu == nullptr && config.float_type() != LoaderConfig::FLOAT32)
    return InvalidArgument("float_type needs device: cuda; the CPU makes float32");
  FF_ASSIGN_OR_RETURN(auto dataset, MakePipeline(config));
  FF_RETURN_IF_ERROR(CheckSharing(config));
  FF_ASSIGN_OR_RETURN(auto groups, GroupsOf(config, *dataset));

  if (config.threads() == 0) config.set_threads(UsableCores());
  if (!config.has_prefetch())
    config.set_prefetch(
        std::max(2, (2 * config.threads() + config.batch_size() - 1) / config.batch_size()));
  if (!config.has_pad()) config.set_pad(dataset->wants_padding());
  // Buffers pass through the pool one batch at a time, and all wait there between epochs.
  // Padded batches usually come with masks, which take a buffer for each sample.
  const BufferPool pool((config.pad() ? 2 + std::min(config.batch_size(), 64) : 2) *
                        (config.prefetch() + 2));
  const DType float_type =
      std::array{DType::kFloat32, DType::kFloat16, DType::kBfloat16}[config.float_type()];
  return std::make_shared<EpochSetup>(
      EpochSetup{std::move(config), std::move(dataset), pool, std::move(groups), gpu, float_type});
}

}  // namespace framefeed::internal
