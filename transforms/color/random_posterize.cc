#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_posterize.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomPosterizeOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Posterize(options.bits())};
}

using RandomPosterize = ColorTransform<RandomPosterizeOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomPosterize", RandomPosterize, RandomPosterizeOptions);

}  // namespace
}  // namespace framefeed
