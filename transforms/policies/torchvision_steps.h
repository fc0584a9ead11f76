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
  int bits = 8;  // What posterising keeps at the least strength.
};

// The limits of AutoAugment, which RandAugment took over.
StepLimits AutoAugmentLimits(Size size);

// A seed's draws depend on this order.
enum class StepKind {
  kShearX,
  kShearY,
  kShiftX,
  kShiftY,
  kRotate,
  kBrightness,
  kSaturation,
  kContrast,
  kSharpness,
  kPosterize,
  kSolarize,
  kAutocontrast,
  kEqualize,
  kIdentity,
  kInvert,
};

// `amount` is a strength from 0 to 1, with a sign that gives the direction of steps that have one.
PolicyStep TorchvisionStep(StepKind kind, const StepLimits& limits, double amount, Size size,
                           Filter filter);

// Any step but inverting, at a `strength` from 0 to 1.
PolicyStep DrawTorchvisionStep(const StepLimits& limits, double strength, Size size, Filter filter,
                               Random& random);

}  // namespace framefeed::internal
