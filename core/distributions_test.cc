#include "framefeed/core/distributions.h"

#include <cmath>
#include <numbers>

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

template <typename Draw>
double ShareBelow(double bound, const Draw& draw) {
  constexpr int kDraws = 20000;
  Random random(1);
  int below = 0;
  for (int i = 0; i < kDraws; ++i) below += draw(random) < bound ? 1 : 0;
  return static_cast<double>(below) / kDraws;
}

TEST(DistributionsTest, NormalDrawsFollowTheErrorFunction) {
  for (const double bound : {-2.0, -0.5, 0.0, 1.0}) {
    EXPECT_NEAR(ShareBelow(bound, internal::DrawNormal),
                std::erfc(-bound / std::numbers::sqrt2) / 2, 0.01);
  }
}

TEST(DistributionsTest, BetaDrawsFollowTheClosedForms) {
  const auto beta = [](double alpha) {
    return [alpha](Random& random) { return internal::DrawBeta(alpha, random); };
  };
  for (const double x : {0.05, 0.3, 0.8}) {
    EXPECT_NEAR(ShareBelow(x, beta(0.5)), 2 / std::numbers::pi * std::asin(std::sqrt(x)), 0.01);
    EXPECT_NEAR(ShareBelow(x, beta(1)), x, 0.01);
    EXPECT_NEAR(ShareBelow(x, beta(2)), x * x * (3 - 2 * x), 0.01);
    EXPECT_NEAR(ShareBelow(x, beta(1e-6)), 0.5, 0.01);
  }
}

TEST(DistributionsTest, ADirichletShareFollowsItsMarginal) {
  const auto last = [](Random& random) { return internal::DrawDirichlet(1, 3, random)[2]; };
  for (const double x : {0.05, 0.3, 0.8})
    EXPECT_NEAR(ShareBelow(x, last), 1 - (1 - x) * (1 - x), 0.01);
}

}  // namespace
}  // namespace framefeed::test
