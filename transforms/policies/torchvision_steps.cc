#include "framefeed/transforms/policies/torchvision_steps.h"

#include <cmath>

#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/color/operations.h"

namespace framefeed::internal {

StepLimits AutoAugmentLimits(Size size) {
  constexpr double kLargestShift = 150.0 / 331;
  return {.shear = 0.3,
          .shift_x = kLargestShift * size.width,
          .shift_y = kLargestShift * size.height,
          .degrees = 30,
          .blend = 0.9,
          .bits_cleared = 4};
}

PolicyStep TorchvisionStep(StepKind kind, const StepLimits& limits, double amount, Size size,
                           Filter filter) {
  const double strength = std::abs(amount);
  const double factor = 1 + limits.blend * amount;
  const auto warp = [&](const Matrix2x3& map) { return PolicyWarp{map, filter}; };
  switch (kind) {
    case StepKind::kShearX:
      return warp({.xy = limits.shear * amount});
    case StepKind::kShearY:
      return warp({.yx = limits.shear * amount});
    case StepKind::kShiftX:
      return warp({.x0 = std::trunc(limits.shift_x * amount)});
    case StepKind::kShiftY:
      return warp({.y0 = std::trunc(limits.shift_y * amount)});
    case StepKind::kRotate:
      return warp(Centred(Rotation(limits.degrees * amount), size));
    case StepKind::kBrightness:
      return color::Brightness(factor);
    case StepKind::kSaturation:
      return color::Saturation(factor);
    case StepKind::kContrast:
      return color::Contrast(factor);
    case StepKind::kSharpness:
      return color::Sharpness(factor);
    case StepKind::kPosterize:
      return color::Posterize(
          static_cast<int>(std::lrint(limits.bits - limits.bits_cleared * strength)));
    case StepKind::kSolarize:
      return color::Solarize(255 * (1 - strength));
    case StepKind::kAutocontrast:
      return color::Autocontrast();
    case StepKind::kEqualize:
      return color::Equalize();
    case StepKind::kInvert:
      return color::Invert();
    default:
      return warp(Matrix2x3());
  }
}

PolicyStep DrawTorchvisionStep(const StepLimits& limits, double strength, Size size, Filter filter,
                               Random& random) {
  const double amount = WithRandomSign(strength, random);
  const int64_t kind = random.Integer(0, static_cast<int>(StepKind::kIdentity));
  return TorchvisionStep(static_cast<StepKind>(kind), limits, amount, size, filter);
}

}  // namespace framefeed::internal
