#include <algorithm>
#include <cmath>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/center_crop.pb.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/meta_values.h"

namespace framefeed {
namespace {

absl::Status CropMiddle(internal::Geometry& geometry, Size size, int count) {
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

class CenterCrop final : public internal::GeometricTransform {
 public:
  explicit CenterCrop(const CenterCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(internal::Geometry& geometry, Random) const override {
    return CropMiddle(geometry, internal::SizeOf(options_), options_.num_crops());
  }

  CenterCropOptions options_;
};

class FlexibleCenterCrop final : public internal::GeometricTransform {
 public:
  explicit FlexibleCenterCrop(const FlexibleCenterCropOptions& options)
      : GeometricTransform(options), size_(internal::SizeIfGiven(options)) {}

 private:
  absl::Status Move(internal::Geometry& geometry, Random) const override {
    FF_ASSIGN_OR_RETURN(const Size size, internal::MetaImageSize(geometry.sample(), size_));
    return CropMiddle(geometry, size, 1);
  }

  std::optional<Size> size_;
};

FRAMEFEED_REGISTER(Transform, "FlexibleCenterCrop", FlexibleCenterCrop, FlexibleCenterCropOptions);
FRAMEFEED_REGISTER(Transform, "CenterCrop", CenterCrop, CenterCropOptions);
FRAMEFEED_REGISTER(Transform, "CenterCropVideo", CenterCrop, CenterCropOptions,
                   internal::kVideoDefaults);

}  // namespace
}  // namespace framefeed
