#include <cmath>
#include <numbers>
#include <span>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/amount_range.h"
#include "framefeed/transforms/base/geometric_transform.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/spatial/random_affine.pb.h"

namespace framefeed {
namespace {

using internal::AmountRange;

class RandomAffine final : public GeometricTransform {
 public:
  explicit RandomAffine(const RandomAffineOptions& options)
      : GeometricTransform(options), options_(options) {}

 private:
  absl::Status Move(Geometry& geometry, Random random) const override {
    const Size size = geometry.size();
    const double degrees = AmountRange::Of(options_.degrees()).Draw(random);
    const double scale = random.Real(options_.scale(0), options_.scale(1));
    const Matrix2x3 linear =
        DrawShear(random).Then(internal::Rotation(-degrees)).Then(Matrix2x3::Scale(scale, scale));
    const auto draw_shift = [&](int axis, int side) {
      return options_.translate().empty()
                 ? 0
                 : std::rint(random.Real(-side, side) * options_.translate(axis));
    };
    const double right = draw_shift(0, size.width);
    const double down = draw_shift(1, size.height);
    const Matrix2x3 map =
        internal::Centred(linear, size, options_.center()).Then(Matrix2x3::Shift(right, down));
    return geometry.Warp(map, internal::TorchFilterOf(options_), internal::FillOf(options_));
  }

  // Along x, and then along y.
  Matrix2x3 DrawShear(Random& random) const {
    const auto draw_slope = [&](std::span<const double> degrees) {
      return -std::tan(AmountRange::Of(degrees).Draw(random) * std::numbers::pi / 180);
    };
    const std::span<const double> shear = options_.shear();
    const Matrix2x3 along_x = {.xy = draw_slope(shear)};
    return shear.size() < 4 ? along_x : along_x.Then({.yx = draw_slope(shear.subspan(2))});
  }

  RandomAffineOptions options_;
};

FRAMEFEED_REGISTER(Transform, "RandomAffine", RandomAffine, RandomAffineOptions);

}  // namespace
}  // namespace framefeed
