#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "framefeed/loader/loader.h"

namespace framefeed {
class GroupSampler;
}  // namespace framefeed

namespace framefeed::internal {

// What all of a loader's epochs share. The config's threads, prefetch and pad are filled in.
struct EpochSetup {
  // The length of the order of all ranks.
  int64_t places() const;
  // This rank's samples in an epoch, from a place in the order of all ranks.
  int64_t SampleCount(int64_t first_place) const;
  int64_t BatchCount(int64_t first_place) const;

  LoaderConfig config;
  std::shared_ptr<const Dataset> dataset;
  BufferPool pool;
  std::shared_ptr<const GroupSampler> groups;  // Null unless batches are grouped.
};

// How far the consumer has come.
struct EpochProgress {
  int64_t epoch = 0;
  std::atomic<int64_t> place = 0;
};

// Starts from `progress` and keeps it up to date.
std::unique_ptr<Epoch> StartThreadedEpoch(std::shared_ptr<const EpochSetup> setup,
                                          std::shared_ptr<EpochProgress> progress,
                                          std::function<void(const BadSample&)> on_bad_sample);

}  // namespace framefeed::internal
