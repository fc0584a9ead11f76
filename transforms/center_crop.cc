#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/center_crop.pb.h"

namespace framefeed {
namespace {

class CenterCrop final : public GeometricTransform {
 public:
  explicit CenterCrop(const CenterCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    return internal::CropMiddle(geometry, internal::SizeOf(options_), options_.num_crops());
  }

  CenterCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "CenterCrop", CenterCrop, CenterCropOptions);

}  // namespace
}  // namespace framefeed
