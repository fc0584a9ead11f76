#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "framefeed/core/resources.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/pipeline/batch_transform.h"
#include "framefeed/pipeline/collator.h"
#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/pipeline/process.h"
#include "framefeed/sampling/order.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {

class Gpu;

// How many samples each visit of a file gives, and where they go.
struct Repeats {
  int in_one_batch() const { return count / batches; }

  int count = 1;
  int batches = 1;  // It is `count` if they are spread, and otherwise 1.
  bool same_frames = false;
};

// What a config means: its components made, its shorthand keys expanded, and its defaults decided.
// Two configs that differ only in spelling give specs that behave alike, since only Resolve and the
// other functions of this file read the keys. A spec does not change once it is shared.
struct Spec {
  const Table& table() const { return dataset->table(); }

  // These decide the samples.
  std::shared_ptr<const Dataset> dataset;
  std::shared_ptr<const Transform> transform;
  uint64_t seed = 0;
  bool evaluation = false;
  bool matrices = false;

  // These decide which samples share a batch.
  std::shared_ptr<const Arranger> order;
  Repeats repeats;
  int visits_per_step = 1;  // Unless the order has batch sizes of its own.
  bool drop_last = false;
  int rank = 0;
  int world_size = 1;
  bool keeps_step = false;  // As Process::keeps_step.
  bool fill_batches = false;

  // These decide how samples become a batch.
  LoaderConfig::OnError on_error = LoaderConfig::FAIL;
  double max_error_fraction = 0;
  bool pad = false;
  Gpu* gpu = nullptr;
  DType float_type = DType::kFloat32;
  std::vector<std::shared_ptr<const BatchTransform>> batch_transforms;
  std::shared_ptr<const Collator> collator;  // Null if samples are stacked.

  // These decide only how fast batches come.
  Resources resources;
  int threads = 1;
  int prefetch = 0;      // In batches.
  int visits_ahead = 0;  // More batches are prefetched if `prefetch` holds fewer visits than this.
  int64_t prefetch_bytes = 0;  // It caps both, unless it is 0.
  bool prefetch_next_epoch = false;
  int idle_buffers = 0;  // How many a pool should keep.

  // The config as it was spelt, with its rank, device, threads, prefetch and pad filled in. It is
  // kept to be shown, and for the states of earlier versions, which hashed the spelling.
  LoaderConfig config;
  // The keys about threads and prefetching, as they were before any was filled in.
  LoaderConfig spelt_speed_keys;
};

enum class CacheUse { kUsual, kTrial };  // As Resources::is_trial.

// Checks a config, opens its dataset, and binds its order.
absl::StatusOr<std::shared_ptr<const Spec>> Resolve(LoaderConfig config,
                                                    CacheUse use = CacheUse::kUsual);

// The same dataset and order, shared among other ranks.
absl::StatusOr<std::shared_ptr<const Spec>> ForRank(const Spec& spec, int rank, int world_size);

// The same samples, made by a process that has learnt more about itself.
absl::StatusOr<std::shared_ptr<const Spec>> ForProcess(const Spec& spec, const Process& process);

// Fails if the process is one of several `ranks`, and the config does not say which.
absl::Status CheckRankIsChosen(int ranks, const Spec& spec);

// For tools that look at samples and need no GPU.
void MoveToCpu(LoaderConfig& config);

// Leaves only the keys that can change a sample, so that no other can be refused.
LoaderConfig WithoutBatchKeys(const LoaderConfig& config);

// The config by which other processes make steps for any rank. It is the same on all ranks.
absl::StatusOr<LoaderConfig> ForWorkers(LoaderConfig config);

// One of `count` configs that together give each sample once, with the draws of training.
absl::StatusOr<LoaderConfig> PartOf(LoaderConfig config, int number, int count, int threads);

}  // namespace framefeed::internal
