#pragma once

#include <memory>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/loader/batch_transform.h"
#include "framefeed/loader/loader_config.pb.h"
#include "framefeed/loader/pipeline.h"

namespace framefeed::internal {

class Gpu;

// What all of a loader's epochs share.
struct EpochSetup {
  // Checks the config, and fills in its rank, device, threads, prefetch and pad.
  static absl::StatusOr<std::shared_ptr<const EpochSetup>> Create(LoaderConfig config);

  // The same dataset, shared among other ranks.
  absl::StatusOr<std::shared_ptr<const EpochSetup>> ForRank(int rank, int world_size) const;

  // Applies the config's batch transforms.
  absl::Status TransformBatch(Batch& batch, Random random) const;

  LoaderConfig config;
  std::shared_ptr<const Pipeline> dataset;
  std::vector<std::shared_ptr<const BatchTransform>> batch_transforms;
  BufferPool pool;
  Gpu* gpu = nullptr;
  DType float_type = DType::kFloat32;
  int64_t class_count = 0;
  std::shared_ptr<WorkMeter> meter = std::make_shared<WorkMeter>();
};

// The same as in rank_choice.h, for a config.
absl::Status CheckRankIsChosen(int ranks, const LoaderConfig& config);

// For tools that look at samples and need no GPU.
inline void MoveToCpu(LoaderConfig& config) {
  config.clear_device();
  config.clear_float_type();
}

}  // namespace framefeed::internal
