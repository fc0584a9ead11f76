#include <array>
#include <span>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_photometric_distort.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomPhotometricDistortOptions& options, Random& random) {
  FrameOperations operations;
  const auto draw = [&](auto operation_for, std::span<const double> range) {
    if (random.Real() < options.p())
      operations.push_back(operation_for(random.Real(range[0], range[1])));
  };
  const bool contrast_is_early = random.Real() < 0.5;
  draw(color::Brightness, options.brightness());
  if (contrast_is_early) draw(color::Contrast, options.contrast());
  draw(color::Saturation, options.saturation());
  draw(color::Hue, options.hue());
  if (!contrast_is_early) draw(color::Contrast, options.contrast());
  if (random.Real() < options.p()) {
    std::array order = {0, 1, 2};
    random.Shuffle<int>(order);
    operations.push_back(color::PermuteChannels(order));
  }
  return operations;
}

using RandomPhotometricDistort = ColorTransform<RandomPhotometricDistortOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomPhotometricDistort", RandomPhotometricDistort,
                   RandomPhotometricDistortOptions);

}  // namespace
}  // namespace framefeed
