#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_equalize.pb.h"

namespace framefeed {
namespace {

FrameOperations Draw(const RandomEqualizeOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {color::Equalize()};
}

using RandomEqualize = ColorTransform<RandomEqualizeOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomEqualize", RandomEqualize, RandomEqualizeOptions);

}  // namespace
}  // namespace framefeed
