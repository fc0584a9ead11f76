#pragma once

#include <memory>
#include <vector>

#include "framefeed/table/table.h"

namespace framefeed::internal {

// The shape of every sample, found on `threads` threads. A bad file gets the size zero, and is
// reported when an epoch reaches it. The threads share the table, since one that is stuck in a file
// may outlive an interrupted call.
absl::StatusOr<std::vector<SampleShape>> ShapesOf(const std::shared_ptr<const Table>& table,
                                                  int threads);

}  // namespace framefeed::internal
