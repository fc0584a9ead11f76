#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/corner_crops.h"
#include "framefeed/transforms/spatial/ten_crop.pb.h"

namespace framefeed {
namespace {

// Replaces the last five of every ten views.
void TakeMirroredViews(const Picture& mirrored, Picture& picture) {
  for (int view = 0; view < picture.views(); ++view) {
    if (view % 10 >= 5) picture.internal_views()[view] = mirrored.internal_views()[view];
  }
}

class TenCrop final : public GeometricTransform {
 public:
  explicit TenCrop(const TenCropOptions& options)
      : GeometricTransform(options),
        size_(internal::SizeOf(options)),
        is_vertical_(options.vertical_flip()) {}

 private:
  // A flip applies to all views, so the mirrored ones are made from a copy of the sample.
  absl::Status Move(Geometry& geometry, Random) const override {
    Sample copy = geometry.sample();
    FF_RETURN_IF_ERROR(internal::CropCornersAndMiddle(geometry, size_, /*rounds=*/2));
    FF_ASSIGN_OR_RETURN(Geometry mirror, Geometry::Of(copy, geometry.key()));
    FF_RETURN_IF_ERROR(is_vertical_ ? mirror.FlipVertically() : mirror.Flip());
    FF_RETURN_IF_ERROR(internal::CropCornersAndMiddle(mirror, size_, /*rounds=*/2));
    for (auto& [key, value] : geometry.sample().fields) {
      auto* const masks = std::get_if<Masks>(&value);
      if (key == geometry.key()) {
        TakeMirroredViews(std::get<Picture>(copy.fields.at(key)), std::get<Picture>(value));
      } else if (masks != nullptr && masks->picture_key == geometry.key()) {
        TakeMirroredViews(std::get<Masks>(copy.fields.at(key)).pixels, masks->pixels);
      }
    }
    return absl::OkStatus();
  }

  Size size_;
  bool is_vertical_;
};

FRAMEFEED_REGISTER(Transform, "TenCrop", TenCrop, TenCropOptions);

}  // namespace
}  // namespace framefeed
