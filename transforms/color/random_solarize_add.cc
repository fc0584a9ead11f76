#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_solarize_add.pb.h"

namespace framefeed {
namespace {

internal::FrameOperations Draw(const RandomSolarizeAddOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {internal::SolarizeAdd(options.addition(), options.threshold())};
}

using RandomSolarizeAdd = internal::ColorTransform<RandomSolarizeAddOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomSolarizeAdd", RandomSolarizeAdd, RandomSolarizeAddOptions);

}  // namespace
}  // namespace framefeed
