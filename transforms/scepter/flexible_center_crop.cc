#include <optional>

#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/scepter/flexible_center_crop.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"

namespace framefeed {
namespace {

class FlexibleCenterCrop final : public GeometricTransform {
 public:
  explicit FlexibleCenterCrop(const FlexibleCenterCropOptions& options)
      : GeometricTransform(options), size_(internal::SizeIfGiven(options)) {}

 private:
  absl::Status Move(Geometry& geometry, Random) const override {
    FF_ASSIGN_OR_RETURN(const Size size, internal::MetaImageSize(geometry.sample(), size_));
    return internal::CropMiddle(geometry, size, 1);
  }

  std::optional<Size> size_;
};

FF_REGISTER_FOR_SCEPTER("FlexibleCenterCrop", FlexibleCenterCrop, FlexibleCenterCropOptions);

}  // namespace
}  // namespace framefeed
