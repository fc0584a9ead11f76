#pragma once

#include <array>

namespace framefeed {

// An affine map of the plane: x' = xx * x + xy * y + x0, and y' likewise. Coordinates count from a
// picture's top left corner, so the first pixel's centre is (0.5, 0.5).
struct Matrix2x3 {
  static Matrix2x3 Shift(double right, double down) { return {.x0 = right, .y0 = down}; }
  static Matrix2x3 Scale(double across, double down) { return {.xx = across, .yy = down}; }
  // Swaps left and right in a picture of this width.
  static Matrix2x3 Mirror(double width) { return {.xx = -1, .x0 = width}; }

  // This map, followed by `next`.
  Matrix2x3 Then(const Matrix2x3& next) const {
    const auto [new_x0, new_y0] = next.Apply(x0, y0);
    return {next.xx * xx + next.xy * yx, next.xx * xy + next.xy * yy, new_x0,
            next.yx * xx + next.yy * yx, next.yx * xy + next.yy * yy, new_y0};
  }
  // In the precision of its arguments.
  template <typename Real>
  std::array<Real, 2> Apply(Real x, Real y) const {
    const auto as_real = [](double value) { return static_cast<Real>(value); };
    return {as_real(xx) * x + as_real(xy) * y + as_real(x0),
            as_real(yx) * x + as_real(yy) * y + as_real(y0)};
  }
  // Requires a determinant other than 0.
  Matrix2x3 Inverse() const {
    const double area = determinant();
    return Shift(-x0, -y0).Then(
        {.xx = yy / area, .xy = -xy / area, .yx = -yx / area, .yy = xx / area});
  }
  // The factor on areas, which is negative for a mirror image.
  double determinant() const { return xx * yy - xy * yx; }

  bool operator==(const Matrix2x3&) const = default;

  double xx = 1;
  double xy = 0;
  double x0 = 0;
  double yx = 0;
  double yy = 1;
  double y0 = 0;
};

}  // namespace framefeed
