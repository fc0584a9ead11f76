#include <algorithm>
#include <array>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/kernels/hsv.h"
#include "framefeed/transforms/base/amount_range.h"
#include "framefeed/transforms/color/color_transform.h"
#include "framefeed/transforms/color/random_hsv.pb.h"

namespace framefeed {
namespace {

kernels::LevelTable Turning(double gain) {
  kernels::LevelTable table;
  for (int hue = 0; hue < 256; ++hue) {
    const double turned = std::fmod(hue + gain * kernels::kHueSteps, kernels::kHueSteps);
    table[hue] = static_cast<uint8_t>(turned < 0 ? turned + kernels::kHueSteps : turned);
  }
  return table;
}

kernels::LevelTable Multiplying(double gain) {
  kernels::LevelTable table;
  for (int level = 0; level < 256; ++level)
    table[level] = static_cast<uint8_t>(std::clamp(level * (gain + 1), 0.0, 255.0));
  return table;
}

FrameOperations Draw(const RandomHSVOptions& options, Random& random) {
  const auto hue = internal::AmountRange::Of(options.hue());
  const auto saturation = internal::AmountRange::Of(options.saturation());
  const auto value = internal::AmountRange::Of(options.value());
  // The way through HSV loses some levels even without gains.
  if (hue.IsOnly(0) && saturation.IsOnly(0) && value.IsOnly(0)) return {};
  const std::array tables = {Turning(hue.Draw(random)), Multiplying(saturation.Draw(random)),
                             Multiplying(value.Draw(random))};
  const auto run = [tables](internal::WorkFrame& frame) {
    if (frame.channels() != 3) return;
    kernels::RgbToHsv(frame.Pixels(), frame.wanted());
    for (int c = 0; c < 3; ++c) frame.Map(c, tables[c]);
    kernels::HsvToRgb(frame.Pixels(), frame.wanted());
  };
  return {internal::FrameOperation{run}};
}

using RandomHSV = ColorTransform<RandomHSVOptions, Draw>;

FRAMEFEED_REGISTER(Transform, "RandomHSV", RandomHSV, RandomHSVOptions);

}  // namespace
}  // namespace framefeed
