#include "framefeed/core/distributions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace framefeed::internal {

namespace {

double LogOfUniform(Random& random) { return std::log(1 - random.Real()); }

// By Marsaglia and Tsang's method. It gives the logarithm, because a small shape's draws underflow.
double DrawLogOfGamma(double shape, Random& random) {
  if (shape < 1) {
    const double shrinkage = LogOfUniform(random) / shape;
    return shrinkage + DrawLogOfGamma(shape + 1, random);
  }
  const double mode = shape - 1.0 / 3;
  while (true) {
    const double normal = DrawNormal(random);
    const double factor = std::pow(1 + normal / std::sqrt(9 * mode), 3);
    if (factor <= 0) continue;
    const double log_of_chance = normal * normal / 2 + mode * (1 - factor + std::log(factor));
    if (LogOfUniform(random) < log_of_chance) return std::log(mode * factor);
  }
}

}  // namespace

double DrawNormal(Random& random) {
  const double radius = std::sqrt(-2 * LogOfUniform(random));
  return radius * std::cos(random.Real(0, 2 * std::numbers::pi));
}

double DrawBeta(double alpha, Random& random) {
  const double first = DrawLogOfGamma(alpha, random);
  const double second = DrawLogOfGamma(alpha, random);
  return 1 / (1 + std::exp(second - first));
}

std::vector<double> DrawDirichlet(double alpha, int count, Random& random) {
  std::vector<double> shares(count);
  for (double& share : shares) share = DrawLogOfGamma(alpha, random);
  const double largest = std::ranges::max(shares);
  double total = 0;
  for (double& share : shares) {
    share = std::exp(share - largest);
    total += share;
  }
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace framefeed::internal
