#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_invert.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomInvertOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Invert()};
}

using RandomInvert = ColorTransform<RandomInvertOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomInvert", RandomInvert, RandomInvertOptions);

}  // namespace
}  // namespace framefeed
