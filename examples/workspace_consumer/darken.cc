// A transform that is made of framefeed's own operations, and so runs on its SIMD kernels.

#include "darken.pb.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/color/color_transform.h"

namespace example {

framefeed::FrameOperations ChooseOperations(const DarkenOptions& options, framefeed::Random&) {
  return {framefeed::color::Brightness(options.factor())};
}

using Darken = framefeed::ColorTransform<DarkenOptions, ChooseOperations>;

FRAMEFEED_REGISTER(framefeed::Transform, "Darken", Darken, DarkenOptions);

}  // namespace example
