#include <algorithm>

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
    const Size size = internal::SizeOf(options_);
    if (options_.round_down() && options_.num_crops() == 1) {
      // Without its odd last row or column, the picture has a middle that needs no rounding.
      const auto evened = [](int side, int kept) { return side - std::max(side - kept, 0) % 2; };
      FF_RETURN_IF_ERROR(geometry.Crop(Rect{0, 0, evened(geometry.size().height, size.height),
                                            evened(geometry.size().width, size.width)}));
    }
    return internal::CropMiddle(geometry, size, options_.num_crops());
  }

  CenterCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "CenterCrop", CenterCrop, CenterCropOptions);

}  // namespace
}  // namespace framefeed
