#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/random.h"
// Multi-scale training as detectors do it.

namespace framefeed::internal {

// Limits on a picture's long and short edges.
struct Scale {
  // In either order.
  static Scale Of(int a, int b) { return a > b ? Scale{a, b} : Scale{b, a}; }

  // The largest factor that keeps a picture within both. It may exceed 1.
  double FactorFor(Size size) const;

  int long_edge = 0;
  int short_edge = 0;
};

// With `as_range`, each limit is drawn between those of two scales; otherwise one scale is.
absl::StatusOr<Scale> ChooseScale(std::span<const Scale> scales, bool as_range, Random random);

// Each side is rounded to the nearest pixel, but is at least 1.
absl::StatusOr<Size> Scaled(Size size, double factor);

}  // namespace framefeed::internal
