#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "framefeed/core/random.h"

namespace framefeed::internal {

// Draws samples by their weights. Each comes as often as expected, rounded up or down, so none is
// repeated more than it must be. The same holds for all the samples of one weight together.
class Urn {
 public:
  // `weights` is by index, for the whole dataset, and `draws` is the length of the whole epoch. The
  // urn gets its members' share of that. Without weights, it gives each member once.
  Urn(std::vector<int64_t> members, std::span<const double> weights, int64_t draws);

  int64_t size() const { return size_; }

  // Without `shuffle`, in the order of the indices.
  std::vector<int64_t> Draw(Random random, bool shuffle = true) const;

 private:
  std::vector<int64_t> members_;  // By rising weight, and without those of weight 0.
  std::vector<double> weights_;   // By member.
  double mass_ = 0;
  int64_t size_ = 0;
};

}  // namespace framefeed::internal
