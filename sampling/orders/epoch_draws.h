#pragma once

#include <cstdint>

#include "framefeed/core/random.h"

namespace framefeed::internal {

// All the randomness of one epoch, as a function of the seed and the epoch's number.
class EpochDraws {
 public:
  EpochDraws(uint64_t seed, int64_t epoch) : root_(Random(seed).Derive(epoch)) {}

  Random OfOrder() const { return root_.Derive(0); }
  // Those of the visit at a place, whichever thread or rank makes it.
  Random At(int64_t place) const { return root_.Derive(1).Derive(place); }

 private:
  Random root_;
};

}  // namespace framefeed::internal
