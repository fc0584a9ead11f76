#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/amount_range.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/spatial/random_rotation.pb.h"

namespace framefeed {
namespace {

// As in Pillow, each side grows or shrinks by whole pixels at both ends, but for a right angle.
Size SizeAfter(const Matrix2x3& rotation, Size size) {
  if (rotation.xx == 0) return {size.width, size.height};
  const auto side = [&](double per_column, double per_row, int before) {
    const double extent = std::abs(per_column) * size.width + std::abs(per_row) * size.height;
    return before + 2 * static_cast<int>(std::ceil((extent - before) / 2));
  };
  return {side(rotation.yx, rotation.yy, size.height), side(rotation.xx, rotation.xy, size.width)};
}

class RandomRotation final : public GeometricTransform {
 public:
  explicit RandomRotation(const RandomRotationOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Matrix2x3 rotation =
        internal::Rotation(internal::AmountRange::Of(options_.degrees()).Draw(random));
    const Size size = geometry.size();
    const Filter filter = internal::TorchFilterOf(options_);
    const ChannelValues fill = internal::FillOf(options_);
    if (!options_.expand())
      return geometry.Warp(internal::Centred(rotation, size, options_.center()), filter, fill);

    // A warp keeps the size, so it gets a canvas that holds the picture both before and after.
    const Size turned = SizeAfter(rotation, size);
    const Matrix2x3 shift =
        Matrix2x3::Shift((turned.width - size.width) / 2.0, (turned.height - size.height) / 2.0);
    FF_RETURN_IF_ERROR(geometry.Pad(0, 0, std::max(turned.height - size.height, 0),
                                    std::max(turned.width - size.width, 0), fill));
    FF_RETURN_IF_ERROR(geometry.Warp(internal::Centred(rotation, size).Then(shift), filter, fill));
    return geometry.Crop({0, 0, turned.height, turned.width});
  }

  RandomRotationOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomRotation", RandomRotation, RandomRotationOptions);

}  // namespace
}  // namespace framefeed
