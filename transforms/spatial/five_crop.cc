#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/corner_crops.h"
#include "framefeed/transforms/spatial/five_crop.pb.h"

namespace framefeed {
namespace {

class FiveCrop final : public GeometricTransform {
 public:
  explicit FiveCrop(const FiveCropOptions& options)
      : GeometricTransform(options), size_(internal::SizeOf(options)) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    return internal::CropCornersAndMiddle(geometry, size_);
  }

  Size size_;
};

FRAMEFEED_REGISTER(Transform, "FiveCrop", FiveCrop, FiveCropOptions);

}  // namespace
}  // namespace framefeed
