#include <algorithm>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/spatial/random_size_crop.pb.h"

namespace framefeed {
namespace {

class RandomSizeCrop final : public GeometricTransform {
 public:
  static Registry<Transform>::Result Create(const RandomSizeCropOptions& options) {
    if (options.min_size() > options.max_size())
      return InvalidArgument("min_size must not exceed max_size");
    return std::make_shared<RandomSizeCrop>(options);
  }

  explicit RandomSizeCrop(const RandomSizeCropOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const auto draw_side = [&](int whole) {
      return static_cast<int>(random.Integer(std::min(options_.min_size(), whole),
                                             std::min(options_.max_size(), whole)));
    };
    const Size window = {draw_side(geometry.size().height), draw_side(geometry.size().width)};
    return geometry.Crop(internal::PlaceAtRandom(window, geometry.size(), random));
  }

  RandomSizeCropOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomSizeCrop", RandomSizeCrop, RandomSizeCropOptions);

}  // namespace
}  // namespace framefeed
