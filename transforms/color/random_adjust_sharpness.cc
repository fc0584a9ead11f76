#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_adjust_sharpness.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomAdjustSharpnessOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  double factor = options.sharpness_factor();
  if (options.has_max_sharpness_factor())
    factor = random.Real(factor, options.max_sharpness_factor());
  return {color::Sharpness(factor)};
}

using RandomAdjustSharpness = ColorTransform<RandomAdjustSharpnessOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomAdjustSharpness", RandomAdjustSharpness,
                   RandomAdjustSharpnessOptions);

}  // namespace
}  // namespace framefeed
