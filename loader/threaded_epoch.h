#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/loader/loader.h"
#include "framefeed/loader/prefetcher.h"

namespace framefeed::internal {

// What Loader::StartEpoch gives. Next is Fetch and then Count. A caller that may be interrupted
// before it has passed a batch on, as Python's binding may, takes the two steps itself.
class TwoStepEpoch : public Epoch {
 public:
  struct Fetched {
    Batch batch;
    int64_t consumed = 0;  // Of the schedule's batches, with this one.
  };

  virtual absl::StatusOr<std::optional<Fetched>> Fetch() = 0;
  // Moves the loader's state past a batch. It may be called while Fetch runs, and never blocks.
  virtual void Count(const Fetched& fetched) = 0;
};

// Where an epoch leaves its workers, who have begun the next one.
using Relay = PerProcess<std::unique_ptr<Prefetcher>>;

struct EpochStart {
  // An error if the schedule could not be made.
  absl::StatusOr<std::shared_ptr<const Schedule>> schedule = nullptr;
  std::unique_ptr<Prefetcher> workers;  // Null unless they have begun that schedule.
  // Those that have begun in vain. The first Fetch stops them, as it may wait for them.
  std::unique_ptr<Prefetcher> misled;
  std::weak_ptr<Relay> relay;
  std::shared_ptr<std::atomic<int64_t>> consumed;  // Kept up to date as batches are counted.
  std::function<void(const BadSample&)> on_bad_sample;
};

std::unique_ptr<TwoStepEpoch> StartThreadedEpoch(EpochStart start);

}  // namespace framefeed::internal
