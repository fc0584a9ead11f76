#pragma once

#include <cstdint>
#include <vector>

#include "framefeed/core/random.h"
#include "framefeed/sampling/group_sampler.h"

namespace framefeed {

// All the randomness of one epoch, as a function of the seed and the epoch's number.
class EpochOrder {
 public:
  EpochOrder(int64_t size, bool shuffle, uint64_t seed, int64_t epoch);
  // Ranks take places in turn, and each gets its own part of the sampler's order.
  EpochOrder(const GroupSampler& sampler, int world_size, uint64_t seed, int64_t epoch);

  // The dataset index at a place in the order. Places past the end start over.
  int64_t IndexAt(int64_t place) const;

  // The draws of the sample at a place, whichever thread or rank makes it. No order is needed.
  static Random RandomAt(uint64_t seed, int64_t epoch, int64_t place);

 private:
  int64_t size_;
  std::vector<int64_t> shuffled_;
};

}  // namespace framefeed
