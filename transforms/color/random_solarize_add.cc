#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_solarize_add.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomSolarizeAddOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::SolarizeAdd(options.addition(), options.threshold())};
}

using RandomSolarizeAdd = ColorTransform<RandomSolarizeAddOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomSolarizeAdd", RandomSolarizeAdd, RandomSolarizeAddOptions);

}  // namespace
}  // namespace framefeed
