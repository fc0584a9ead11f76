#pragma once

#include <memory>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader_config.pb.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed::internal {

class Gpu;

// What all of a loader's epochs share.
struct EpochSetup {
  // Checks the config, and fills in its rank, device, threads, prefetch and pad.
  static absl::StatusOr<std::shared_ptr<const EpochSetup>> Create(LoaderConfig config);

  LoaderConfig config;
  std::shared_ptr<const Dataset> dataset;
  BufferPool pool;
  std::shared_ptr<const GroupSampler> groups;  // Null unless batches are grouped.
  Gpu* gpu = nullptr;
  DType float_type = DType::kFloat32;
  std::shared_ptr<WorkMeter> meter = std::make_shared<WorkMeter>();
};

// For tools that look at samples and need no GPU.
inline void MoveToCpu(LoaderConfig& config) {
  config.clear_device();
  config.clear_float_type();
}

}  // namespace framefeed::internal
