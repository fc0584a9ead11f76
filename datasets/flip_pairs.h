#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"

namespace framefeed::internal {

// From a `flip_pairs` option: for each of `count` keypoints, the one whose place it takes in a
// mirror image.
absl::StatusOr<std::vector<int>> PartnersByPairs(std::span<const int> pairs, int64_t count);

}  // namespace framefeed::internal
