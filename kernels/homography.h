#pragma once

#include <array>

#include "framefeed/core/data/matrix.h"

namespace framefeed::kernels {

// What turns an affine map into a perspective: both of its results are divided by this.
struct Divisor {
  double At(double x, double y) const { return per_x * x + per_y * y + constant; }
  bool operator==(const Divisor&) const = default;

  double per_x = 0;
  double per_y = 0;
  double constant = 1;
};

// A projective map of the plane, in the coordinates of Matrix2x3.
struct Homography {
  using Point = std::array<double, 2>;

  // Takes the corners of a rectangle at the origin to these, clockwise from the top left. The
  // numbers are not finite if the rectangle is empty, or the last three corners lie on a line.
  static Homography OfRectangle(double width, double height, const std::array<Point, 4>& corners) {
    const auto& [a, b, c, d] = corners;
    const auto cross = [](Point p, Point q) { return p[0] * q[1] - p[1] * q[0]; };
    const Point to_b = {b[0] - c[0], b[1] - c[1]};
    const Point to_d = {d[0] - c[0], d[1] - c[1]};
    // It is 0 for a parallelogram, whose map is affine.
    const Point skew = {a[0] - b[0] + c[0] - d[0], a[1] - b[1] + c[1] - d[1]};
    const double at_b = 1 + cross(skew, to_d) / cross(to_b, to_d);
    const double at_d = 1 + cross(to_b, skew) / cross(to_b, to_d);
    return {{(b[0] * at_b - a[0]) / width, (d[0] * at_d - a[0]) / height, a[0],
             (b[1] * at_b - a[1]) / width, (d[1] * at_d - a[1]) / height, a[1]},
            {(at_b - 1) / width, (at_d - 1) / height, 1}};
  }

  Point Apply(double x, double y) const {
    const auto [across, down] = affine.Apply(x, y);
    return {across / divisor.At(x, y), down / divisor.At(x, y)};
  }

  // Requires a determinant other than 0. It is the adjugate, as a common factor changes nothing.
  Homography Inverse() const {
    const auto& [a, b, c, d, e, f] = affine;
    const auto& [g, h, i] = divisor;
    return {
        {e * i - f * h, c * h - b * i, b * f - c * e, f * g - d * i, a * i - c * g, c * d - a * f},
        {d * h - e * g, b * g - a * h, a * e - b * d}};
  }

  double determinant() const {
    const Homography adjugate = Inverse();
    return affine.xx * adjugate.affine.xx + affine.xy * adjugate.affine.yx +
           affine.x0 * adjugate.divisor.per_x;
  }

  Matrix2x3 affine;
  Divisor divisor = {};
};

}  // namespace framefeed::kernels
