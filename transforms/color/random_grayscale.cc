#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_grayscale.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomGrayscaleOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Grey()};
}

using RandomGrayscale = ColorTransform<RandomGrayscaleOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomGrayscale", RandomGrayscale, RandomGrayscaleOptions);

}  // namespace
}  // namespace framefeed
