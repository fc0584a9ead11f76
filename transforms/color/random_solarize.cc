#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_solarize.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomSolarizeOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Solarize(options.threshold())};
}

using RandomSolarize = ColorTransform<RandomSolarizeOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomSolarize", RandomSolarize, RandomSolarizeOptions);

}  // namespace
}  // namespace framefeed
