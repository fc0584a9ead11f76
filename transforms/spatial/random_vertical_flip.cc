#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/random_vertical_flip.pb.h"

namespace framefeed {
namespace {

class RandomVerticalFlip final : public GeometricTransform {
 public:
  explicit RandomVerticalFlip(const RandomVerticalFlipOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    return random.Real() < options_.p() ? geometry.FlipVertically() : absl::OkStatus();
  }

  RandomVerticalFlipOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomVerticalFlip", RandomVerticalFlip, RandomVerticalFlipOptions);

}  // namespace
}  // namespace framefeed
