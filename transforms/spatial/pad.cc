#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/pad.pb.h"

namespace framefeed {
namespace {

class Pad final : public GeometricTransform {
 public:
  explicit Pad(const PadOptions& options) : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    return internal::PadAsGiven(options_, geometry);
  }

  PadOptions options_;
};

FRAMEFEED_REGISTER(Transform, "Pad", Pad, PadOptions);

}  // namespace
}  // namespace framefeed
