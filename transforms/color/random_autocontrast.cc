#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_autocontrast.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomAutocontrastOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Autocontrast()};
}

using RandomAutocontrast = ColorTransform<RandomAutocontrastOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomAutocontrast", RandomAutocontrast, RandomAutocontrastOptions);

}  // namespace
}  // namespace framefeed
