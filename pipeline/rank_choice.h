#pragma once

#include <optional>

#include "absl/status/status.h"

namespace framefeed::internal {

// The number of ranks that a launcher's WORLD_SIZE states, or else 1.
int LaunchedRanks();

// Fails if the process is one of several `ranks`, and its loader's options would give all of them
// the same batches without saying so.
absl::Status CheckRankIsChosen(int ranks, bool has_rank, std::optional<int> world_size);

}  // namespace framefeed::internal
