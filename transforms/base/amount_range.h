#pragma once

#include <algorithm>
#include <span>

#include "framefeed/core/random.h"

namespace framefeed::internal {

// The amounts that an option allows. It gives both ends, or how far they lie from no change.
struct AmountRange {
  // `least` bounds the lower end only where a distance is given. No numbers mean no change.
  static AmountRange Of(std::span<const double> numbers, double neutral = 0, double least = -1e9) {
    if (numbers.size() > 1) return {numbers[0], numbers[1]};
    const double distance = numbers.empty() ? 0 : numbers[0];
    return {std::max(neutral - distance, least), neutral + distance};
  }

  double Draw(Random& random) const { return random.Real(low, high); }
  bool IsOnly(double amount) const { return low == amount && high == amount; }

  double low = 0;
  double high = 0;
};

}  // namespace framefeed::internal
