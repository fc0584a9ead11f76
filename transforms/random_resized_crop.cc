#include <algorithm>
#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/geometric_transform.h"
#include "framefeed/transforms/random_resized_crop.pb.h"

namespace framefeed {
namespace {

class RandomResizedCrop final : public GeometricTransform {
 public:
  explicit RandomResizedCrop(const RandomResizedCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    FF_RETURN_IF_ERROR(geometry.Crop(DrawWindow(geometry.size(), random)));
    return geometry.Resize(internal::SizeOf(options_), internal::FilterOf(options_));
  }

  Rect DrawWindow(Size size, Random& random) const {
    const double height = size.height;
    const double width = size.width;
    for (int attempt = 0; attempt < 10; ++attempt) {
      const double area = height * width * random.Real(options_.scale(0), options_.scale(1));
      const double ratio =
          std::exp(random.Real(std::log(options_.ratio(0)), std::log(options_.ratio(1))));
      const double h = std::rint(std::sqrt(area / ratio));
      const double w = std::rint(std::sqrt(area * ratio));
      if (h >= 1 && h <= height && w >= 1 && w <= width) {
        return internal::PlaceAtRandom({static_cast<int>(h), static_cast<int>(w)}, size, random);
      }
    }
    const double ratio = std::clamp(width / height, options_.ratio(0), options_.ratio(1));
    const auto h = static_cast<int>(std::clamp(std::rint(width / ratio), 1.0, height));
    const auto w = static_cast<int>(std::clamp(std::rint(height * ratio), 1.0, width));
    return {(size.height - h) / 2, (size.width - w) / 2, h, w};
  }

  RandomResizedCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomResizedCrop", RandomResizedCrop, RandomResizedCropOptions);

}  // namespace
}  // namespace framefeed
