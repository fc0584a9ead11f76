#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_posterize.pb.h"

namespace framefeed {
namespace {

internal::FrameOperations Draw(const RandomPosterizeOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {internal::Posterize(options.bits())};
}

using RandomPosterize = internal::ColorTransform<RandomPosterizeOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomPosterize", RandomPosterize, RandomPosterizeOptions);

}  // namespace
}  // namespace framefeed
