#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/random_zoom_out.pb.h"

namespace framefeed {
namespace {

class RandomZoomOut final : public GeometricTransform {
 public:
  explicit RandomZoomOut(const RandomZoomOutOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    if (random.Real() >= options_.p()) return absl::OkStatus();
    const double zoom = random.Real(options_.side_range(0), options_.side_range(1));
    const auto room_beside = [&](int side) { return static_cast<int>(side * zoom) - side; };
    const int room_y = room_beside(geometry.size().height);
    const int room_x = room_beside(geometry.size().width);
    const auto top = static_cast<int>(random.Real(0, room_y));
    const auto left = static_cast<int>(random.Real(0, room_x));
    return geometry.Pad(top, left, room_y - top, room_x - left, internal::FillOf(options_));
  }

  RandomZoomOutOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomZoomOut", RandomZoomOut, RandomZoomOutOptions);

}  // namespace
}  // namespace framefeed
