#include "framefeed/datasets/flip_pairs.h"

#include <numeric>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<std::vector<int>> PartnersByPairs(std::span<const int> pairs, int64_t count) {
  std::vector<int> partners(count);
  std::iota(partners.begin(), partners.end(), 0);
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    for (const auto& [own, other] : {std::pair{pairs[i], pairs[i + 1]}, {pairs[i + 1], pairs[i]}}) {
      if (own >= count)
        return InvalidArgument("flip_pairs has ", own, ", but the ", count,
                               " keypoints count from 0");
      if (partners[own] != own && partners[own] != other)
        return InvalidArgument("flip_pairs gives the keypoint ", own, " two partners");
      partners[own] = other;
    }
  }
  return partners;
}

}  // namespace framefeed::internal
