#include "framefeed/transforms/policies/torchvision_steps.h"

#include <cmath>

#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/color/operations.h"

namespace framefeed::internal {

PolicyStep DrawTorchvisionStep(const StepLimits& limits, double strength, Size size, Filter filter,
                               Random& random) {
  const double amount = WithRandomSign(strength, random);
  const double factor = 1 + limits.blend * amount;
  const auto warp = [&](const Matrix2x3& map) { return PolicyWarp{map, filter}; };
  switch (random.Integer(0, 13)) {
    case 0:
      return warp({.xy = limits.shear * amount});
    case 1:
      return warp({.yx = limits.shear * amount});
    case 2:
      return warp({.x0 = std::trunc(limits.shift_x * amount)});
    case 3:
      return warp({.y0 = std::trunc(limits.shift_y * amount)});
    case 4:
      return warp(Centred(Rotation(limits.degrees * amount), size));
    case 5:
      return Brightness(factor);
    case 6:
      return Saturation(factor);
    case 7:
      return Contrast(factor);
    case 8:
      return Sharpness(factor);
    case 9:
      return Posterize(static_cast<int>(std::lrint(8 - limits.bits_cleared * strength)));
    case 10:
      return Solarize(255 * (1 - strength));
    case 11:
      return Autocontrast();
    case 12:
      return Equalize();
    default:
      return warp(Matrix2x3());
  }
}

}  // namespace framefeed::internal
