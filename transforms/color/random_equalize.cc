#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_equalize.pb.h"

namespace framefeed {
namespace {

internal::FrameOperations Draw(const RandomEqualizeOptions& options, Random& random) {
  if (random.Real() >= options.p()) return {};
  return {internal::Equalize()};
}

using RandomEqualize = internal::ColorTransform<RandomEqualizeOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomEqualize", RandomEqualize, RandomEqualizeOptions);

}  // namespace
}  // namespace framefeed
