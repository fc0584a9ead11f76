#pragma once

#include "framefeed/transforms/policies/policy.h"

namespace framefeed::internal {

// How far torchvision's steps go at full strength.
struct StepLimits {
  double shear;
  double shift_x;  // In pixels, as is the next.
  double shift_y;
  double degrees;
  double blend;  // A factor's distance from 1.
  int bits_cleared;
};

// One of its fourteen steps, at a `strength` from 0 to 1.
PolicyStep DrawTorchvisionStep(const StepLimits& limits, double strength, Size size, Filter filter,
                               Random& random);

}  // namespace framefeed::internal
