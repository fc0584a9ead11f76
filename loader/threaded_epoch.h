#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "framefeed/loader/epoch_share.h"
#include "framefeed/loader/loader.h"

namespace framefeed::internal {

// What Loader::StartEpoch gives. Next is Fetch and then Count. A caller that may be interrupted
// before it has passed a batch on, as Python's binding may, takes the two steps itself.
class TwoStepEpoch : public Epoch {
 public:
  struct Fetched {
    Batch batch;
    int64_t place = 0;  // Where all ranks are after it.
  };

  virtual absl::StatusOr<std::optional<Fetched>> Fetch() = 0;
  // Moves the loader's state past a batch. It may be called while Fetch runs, and never blocks.
  virtual void Count(const Fetched& fetched) = 0;
};

// `place` is kept up to date with where all ranks are, as batches are counted.
std::unique_ptr<TwoStepEpoch> StartThreadedEpoch(
    EpochShare share, std::shared_ptr<std::atomic<int64_t>> place,
    std::function<void(const BadSample&)> on_bad_sample);

}  // namespace framefeed::internal
