#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(ResizeWithinTest, StopsAtWhicheverLimitComesFirst) {
  EXPECT_THAT(
      PixelsAfter("{name: ResizeWithin, scales: [100, 40]}", CoordinateClip(1, 20, 30)).shape(),
      ElementsAre(1, 40, 60, 3));
  const Sample sample = Must(Transformed(
      "[{name: ResizeWithin, scales: [45, 40]}, {name: ResizeWithin, scales: [90, 90]}]",
      CoordinateClip(1, 20, 30)));
  EXPECT_THAT(Pixels(sample).shape(), ElementsAre(1, 60, 90, 3));
  EXPECT_EQ(std::get<double>(sample.meta.at("scale_factor")), 3);
}

}  // namespace
}  // namespace framefeed::test
