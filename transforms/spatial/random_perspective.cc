#include <cmath>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/perspective.h"
#include "framefeed/transforms/spatial/random_perspective.pb.h"

namespace framefeed {
namespace {

using kernels::Homography;

// Only a picture that is one pixel wide or high fails so often. It then stays as it is.
constexpr int kDraws = 100;

class RandomPerspective final : public GeometricTransform {
 public:
  explicit RandomPerspective(const RandomPerspectiveOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    if (random.Real() >= options_.p()) return absl::OkStatus();
    // From a scale of about 2/3 on, corners can form a dent, which would tear the picture.
    for (int i = 0; i < kDraws; ++i) {
      const Homography map = DrawMap(geometry.size(), random);
      if (!internal::KeepsWhole(map, geometry.size())) continue;
      return internal::WarpInPerspective(map, internal::TorchFilterOf(options_),
                                         internal::FillOf(options_), geometry);
    }
    return absl::OkStatus();
  }

  // As in torchvision, the corners are those of the numbers of the outermost pixels.
  Homography DrawMap(Size size, Random& random) const {
    const auto draw = [&](int side, bool is_far) {
      const int half = side / 2;
      // Unlike a whole number's draw, this one slants pictures of different sizes alike.
      const double inset =
          std::floor(random.Real() * (std::floor(options_.distortion_scale() * half) + 1));
      return is_far ? side - 1 - inset : inset;
    };
    const auto corner = [&](bool right, bool below) {
      return Homography::Point{draw(size.width, right), draw(size.height, below)};
    };
    return Homography::OfRectangle(
        size.width - 1, size.height - 1,
        {corner(false, false), corner(true, false), corner(true, true), corner(false, true)});
  }

  RandomPerspectiveOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomPerspective", RandomPerspective, RandomPerspectiveOptions);

}  // namespace
}  // namespace framefeed
