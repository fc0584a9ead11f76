#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/random_horizontal_flip.pb.h"

namespace framefeed {
namespace {

class RandomHorizontalFlip final : public GeometricTransform {
 public:
  explicit RandomHorizontalFlip(const RandomHorizontalFlipOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    return random.Real() < options_.p() ? geometry.Flip() : absl::OkStatus();
  }

  RandomHorizontalFlipOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomHorizontalFlip", RandomHorizontalFlip,
                   RandomHorizontalFlipOptions);

}  // namespace
}  // namespace framefeed
