#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/scale_jitter.pb.h"

namespace framefeed {
namespace {

class ScaleJitter final : public GeometricTransform {
 public:
  explicit ScaleJitter(const ScaleJitterOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const double width = options_.target_size(0);
    const double height = options_.target_size(options_.target_size_size() - 1);
    const double fitting = std::min(height / geometry.size().height, width / geometry.size().width);
    const double jitter = random.Real(options_.scale_range(0), options_.scale_range(1));
    return internal::ResizeBy(fitting * jitter, internal::TorchFilterOf(options_), geometry);
  }

  ScaleJitterOptions options_;
};

FRAMEFEED_REGISTER(Transform, "ScaleJitter", ScaleJitter, ScaleJitterOptions);

}  // namespace
}  // namespace framefeed
