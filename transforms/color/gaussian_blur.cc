#include <algorithm>
#include <cmath>
#include <memory>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/gaussian_blur.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const GaussianBlurOptions& options, Random& random) {
  const double sigma = random.Real(options.sigma(0), options.sigma(options.sigma_size() - 1));
  const auto& sides = options.kernel_size();
  const auto radius = [&](int axis) {
    return sides.empty() ? static_cast<int>(std::ceil(3 * sigma)) : sides[axis % sides.size()] / 2;
  };
  return {color::Gaussian(sigma, radius(0), radius(1))};
}

class GaussianBlur final : public ColorTransform<GaussianBlurOptions, Draw> {
 public:
  using ColorTransform::ColorTransform;

  static Registry<Transform>::Result Create(const GaussianBlurOptions& options) {
    if (std::ranges::any_of(options.kernel_size(), [](int side) { return side % 2 == 0; }))
      return InvalidArgument("kernel_size must be odd");
    return std::make_shared<GaussianBlur>(options);
  }
};

FRAMEFEED_REGISTER(Transform, "GaussianBlur", GaussianBlur, GaussianBlurOptions);

}  // namespace
}  // namespace framefeed
