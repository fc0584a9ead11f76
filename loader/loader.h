#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/status.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/pipeline/batch.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/pipeline/loader_state.h"

namespace framefeed {

namespace internal {
class Pipeline;
struct ExecutorFactory;
struct Process;
struct Spec;
}  // namespace internal

// Totals of the epochs that have been started.
struct LoaderStats {
  // Summed over the worker threads. Decoding includes opening and indexing.
  double reading_seconds = 0;
  double decoding_seconds = 0;
  double transforming_seconds = 0;
  // How long the consumer has waited for batches.
  double waiting_seconds = 0;

  int64_t batches = 0;
  int64_t samples = 0;
  int64_t bad_samples = 0;
  int64_t bytes_read = 0;  // From disks and servers.

  // Only with a GPU. The CPU decodes what NVDEC and nvJPEG do not take, and does all the work on a
  // picture whose transforms do not fold.
  int64_t frames_decoded_on_gpu = 0;
  int64_t frames_decoded_on_cpu = 0;
  int64_t frames_not_folded = 0;

  int64_t frames_decoded = 0;  // Images, and video packets sent to a decoder.
  // Of the frames that samples wanted, those that the config's `cache` had, and those that it
  // lacked.
  int64_t cache_hits = 0;
  int64_t cache_misses = 0;
};

// One pass over the dataset, made by worker threads. Destroying it stops them promptly.
class Epoch {
 public:
  virtual ~Epoch() = default;

  // The next batch in order, or nothing at the end. After kCancelled it can be called again; any
  // other error ends the epoch. Not thread-safe.
  virtual absl::StatusOr<std::optional<Batch>> Next() = 0;
};

// Makes batches by a config. Their bytes do not depend on the number of threads or on timing.
// Link the targets of the components that the config names. Not thread-safe.
class Loader {
 public:
  static absl::StatusOr<Loader> Create(LoaderConfig config);

  // Batches per epoch; `on_error: skip` drops those that it empties, unless ranks must keep step.
  int64_t size() const;
  // What is known of the dataset's samples without loading them.
  const Table& table() const;
  // With its rank, device, threads, prefetch and pad filled in.
  const LoaderConfig& config() const;

  // Starts the next epoch, whether or not the last was finished. It may outlive the loader. This
  // call, SetRank and RestoreState may wait for workers that have begun another epoch to stop.
  std::unique_ptr<Epoch> StartEpoch();
  // Chooses the number of the next epoch. A restored place is kept if it lies in that epoch, and
  // the epoch is empty if the restored state was saved at its end.
  void SetEpoch(int64_t epoch);
  // Makes the next epoch begin with this batch, below size(). Nothing before it is decoded.
  absl::Status SetFirstBatch(int64_t batch);
  // Replaces the config's rank and world_size from the next epoch on, for a process that learns
  // them late. The dataset is not listed again, and earlier references to config() become invalid.
  absl::Status SetRank(int rank, int world_size);

  // Just after the last batch that was returned.
  LoaderState SaveState() const;
  // The next epoch resumes there, and decodes nothing that it skips.
  absl::Status RestoreState(const LoaderState& state);

  // It may be called while an epoch runs.
  LoaderStats stats() const;

  // Called from Next for each bad sample, once an epoch. By default it prints to standard error.
  void SetBadSampleHandler(std::function<void(const BadSample&)> handler);

  // These four are for framefeed's own bindings. The pipeline stays the same for the loader's
  // life. The setters hold from the next epoch on, as SetRank does.
  absl::Status SetProcess(const internal::Process& process);
  void SetExecutors(internal::ExecutorFactory executors);
  const internal::Pipeline& pipeline() const;
  const internal::Spec& spec() const;

 private:
  struct Impl;

  explicit Loader(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<Impl> impl_;
};

}  // namespace framefeed
