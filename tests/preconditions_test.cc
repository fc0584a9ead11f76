// Under a sanitizer, a broken precondition must end the program and say which it was.

#include "framefeed/core/data/tensor.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/random.h"
#include "framefeed/sampling/group_sampler.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(PreconditionsDeathTest, AreCheckedOnlyWhereTheBuildSaysSo) {
  int checks = 0;
  FF_REQUIRE(++checks > 0);
  EXPECT_EQ(checks, FF_CHECKS_PRECONDITIONS ? 1 : 0);
}

TEST(PreconditionsDeathTest, ABrokenOneEndsTheProgram) {
  if (!FF_CHECKS_PRECONDITIONS) GTEST_SKIP() << "this build checks none";
  const Tensor numbers = Tensor::Of(std::vector<int64_t>{1, 2}, {2});
  Picture picture = std::get<Picture>(CoordinateImage(4, 6).fields.at("image"));
  EXPECT_DEATH(Random(0).Integer(2, 1), "random.h.*precondition.*low <= high");
  EXPECT_DEATH(numbers.values<double>(), "tensor.h.*precondition");
  EXPECT_DEATH(numbers.Row(2), "tensor.cc.*precondition");
  EXPECT_DEATH(Tensor::Of(std::vector<float>{1}, {2}), "tensor.cc.*precondition");
  EXPECT_DEATH(picture.Crop({0, 3, 4, 4}), "picture.cc.*precondition");
  EXPECT_DEATH(GroupSampler({}, 0), "group_sampler.cc.*precondition");
}

}  // namespace
}  // namespace framefeed::test
