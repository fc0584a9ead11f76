#include "framefeed/transforms/base/geometric_transform.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::Status CropMiddle(Geometry& geometry, Size size, int count) {
  const int lack_y = std::max(size.height - geometry.size().height, 0);
  const int lack_x = std::max(size.width - geometry.size().width, 0);
  FF_RETURN_IF_ERROR(
      geometry.Pad(lack_y / 2, lack_x / 2, lack_y - lack_y / 2, lack_x - lack_x / 2));

  const int room_y = geometry.size().height - size.height;
  const int room_x = geometry.size().width - size.width;
  const auto offset = [](int room, double fraction) {
    return static_cast<int>(std::lrint(room * fraction));
  };
  std::vector<Rect> crops;
  for (int i = 0; i < count; ++i) {
    const double along = count == 1 ? 0.5 : static_cast<double>(i) / (count - 1);
    crops.push_back({offset(room_y, room_y > room_x ? along : 0.5),
                     offset(room_x, room_y > room_x ? 0.5 : along), size.height, size.width});
  }
  return geometry.Crop(crops);
}

Rect PlaceAtRandom(Size window, Size picture, Random& random) {
  const auto top = static_cast<int>(random.Integer(0, picture.height - window.height));
  const auto left = static_cast<int>(random.Integer(0, picture.width - window.width));
  return {top, left, window.height, window.width};
}

absl::Status ResizeBy(double factor, Filter filter, Geometry& geometry) {
  const auto scaled = [&](int side) {
    return static_cast<int>(std::clamp(side * factor, 1.0, 1e9));
  };
  const Size size = {scaled(geometry.size().height), scaled(geometry.size().width)};
  FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
  return geometry.Resize(size, filter);
}

Filter FilterOf(Interpolation::Kind kind, Backend::Kind backend, bool antialias) {
  constexpr Filter kNearest[] = {Filter::kNearestPillow, Filter::kNearestOpenCv, Filter::kNearest};
  if (kind == Interpolation::NEAREST) return kNearest[backend];
  if (kind == Interpolation::BICUBIC) return antialias ? Filter::kAntialiasCubic : Filter::kCubic;
  return antialias ? Filter::kAntialiasLinear : Filter::kLinear;
}

}  // namespace framefeed::internal
