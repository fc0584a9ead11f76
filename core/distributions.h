#pragma once

#include <vector>

#include "framefeed/core/random.h"

// Distributions beyond Random's own. The standard library's differ between versions.
namespace framefeed::internal {

// With a mean of 0 and a deviation of 1.
double DrawNormal(Random& random);

// The symmetric beta distribution. Requires a positive `alpha`.
double DrawBeta(double alpha, Random& random);

// `count` shares that add up to 1, from the symmetric Dirichlet distribution. Both arguments must
// be positive.
std::vector<double> DrawDirichlet(double alpha, int count, Random& random);

}  // namespace framefeed::internal
