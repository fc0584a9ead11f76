#pragma once

#include <cstdint>

namespace framefeed {

// An exact rate or duration. The denominator is positive.
struct Rational {
  int64_t numerator = 0;
  int64_t denominator = 1;

  double value() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
};

}  // namespace framefeed
