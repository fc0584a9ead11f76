#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace framefeed {

// A sample that `on_error` replaced or skipped.
struct BadSample {
  int64_t index = 0;
  std::string name;
  absl::Status cause;  // Its message starts with the name.
};

// Where a loader stands. The batches that follow depend on nothing else but the config.
struct LoaderState {
  bool operator==(const LoaderState&) const = default;

  int version = 4;
  int64_t epoch = 0;
  int64_t place = 0;         // Visits of the epoch that all ranks together have consumed.
  uint64_t fingerprint = 0;  // Of everything that decides the order.
  int grouped_ranks = 0;     // The world size that an epoch of groups, buckets or runs began with.
  std::vector<int64_t> bucket_batches = {};  // How many have been taken from each bucket.
  // Among repeats that are spread: how many the visits from `place` to `spread_end` have given.
  int spread_done = 0;
  int64_t spread_end = 0;
};

}  // namespace framefeed
