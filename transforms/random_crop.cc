#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/random_crop.pb.h"

namespace framefeed {
namespace {

class RandomCrop final : public GeometricTransform {
 public:
  explicit RandomCrop(const RandomCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Size size = internal::SizeOf(options_);
    if (!options_.padding().empty()) FF_RETURN_IF_ERROR(internal::PadAsGiven(options_, geometry));
    const int lack_y = std::max(size.height - geometry.size().height, 0);
    const int lack_x = std::max(size.width - geometry.size().width, 0);
    if ((lack_y > 0 || lack_x > 0) && !options_.pad_if_needed()) {
      return InvalidArgument("a ", size.width, "x", size.height, " crop does not fit a ",
                             geometry.size().width, "x", geometry.size().height,
                             " picture; resize first, or set pad_if_needed");
    }
    FF_RETURN_IF_ERROR(geometry.Pad(lack_y, lack_x, lack_y, lack_x, internal::FillOf(options_),
                                    internal::BorderOf(options_)));
    return geometry.Crop(internal::PlaceAtRandom(size, geometry.size(), random));
  }

  RandomCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomCrop", RandomCrop, RandomCropOptions);

}  // namespace
}  // namespace framefeed
