#include <span>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/amount_range.h"
#include "framefeed/transforms/color/color_jitter.pb.h"
#include "framefeed/transforms/color/color_transform.h"

namespace framefeed {
namespace {

FrameOperations Draw(const ColorJitterOptions& options, Random& random) {
  FrameOperations operations;
  const auto draw = [&](auto operation_for, std::span<const double> option, double neutral) {
    const auto range = internal::AmountRange::Of(option, neutral, /*least=*/neutral - 1);
    if (!range.IsOnly(neutral)) operations.push_back(operation_for(range.Draw(random)));
  };
  draw(color::Brightness, options.brightness(), 1);
  draw(color::Contrast, options.contrast(), 1);
  draw(color::Saturation, options.saturation(), 1);
  draw(color::Hue, options.hue(), 0);
  random.Shuffle(std::span(operations));
  return operations;
}

using ColorJitter = ColorTransform<ColorJitterOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "ColorJitter", ColorJitter, ColorJitterOptions);

}  // namespace
}  // namespace framefeed
