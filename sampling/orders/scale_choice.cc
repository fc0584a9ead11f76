#include "framefeed/sampling/orders/scale_choice.h"

#include <algorithm>

#include "framefeed/core/status.h"

namespace framefeed::internal {

double Scale::FactorFor(Size size) const {
  return std::min(static_cast<double>(long_edge) / std::max(size.height, size.width),
                  static_cast<double>(short_edge) / std::min(size.height, size.width));
}

absl::StatusOr<Scale> ChooseScale(std::span<const Scale> scales, bool as_range, Random random) {
  if (scales.empty()) return InvalidArgument("there is no scale to choose");
  if (!as_range || scales.size() == 1) return scales[random.Integer(0, std::ssize(scales) - 1)];
  if (scales.size() > 2)
    return InvalidArgument("a range has two scales, not ", scales.size(), "; use the mode value");
  const auto between = [&](int a, int b) {
    return static_cast<int>(random.Integer(std::min(a, b), std::max(a, b)));
  };
  const int long_edge = between(scales[0].long_edge, scales[1].long_edge);
  return Scale::Of(long_edge, between(scales[0].short_edge, scales[1].short_edge));
}

absl::StatusOr<Size> Scaled(Size size, double factor) {
  if (!(factor > 0)) return InvalidArgument("a scale must be positive");
  const auto side = [&](int length) {
    return static_cast<int>(std::clamp(length * factor + 0.5, 1.0, 1e9));
  };
  const Size scaled = {side(size.height), side(size.width)};
  FF_RETURN_IF_ERROR(CheckFrameSize(scaled.height, scaled.width));
  return scaled;
}

}  // namespace framefeed::internal
