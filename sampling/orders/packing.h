#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/sampling/order.h"

namespace framefeed::internal {

// An assignment of visits to batches, none of which is empty.
struct Packing {
  int64_t batches = 0;
  std::vector<int64_t> batch_of;  // By visit.
};

// Packs visits, given by their samples' indices, into batches of at most `most_visits` that keep
// within the budget. Requires that each visit does so alone. Visits that are far apart in the list
// share no batch. Where padding counts, `jitter` lets similar costs change places, and may be null.
Packing Pack(std::span<const int64_t> indices, const BatchBudget& budget, int64_t most_visits,
             Random* jitter);

}  // namespace framefeed::internal
