#include "framefeed/core/warnings.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(WarningsTest, EachIsPrintedOnceAsOneLineWithoutSecrets) {
  const internal::Warning warning = {
      .path = "https://me:sesame@host/a\nb", .message = "odd", .remedy = "mend it"};
  ::testing::internal::CaptureStderr();
  internal::Warn(warning);
  internal::Warn(warning);
  const std::string printed = ::testing::internal::GetCapturedStderr();
  EXPECT_THAT(printed, ::testing::EndsWith("host/a?b: odd; mend it\n"));
  EXPECT_THAT(printed, ::testing::Not(HasSubstr("sesame")));
  EXPECT_EQ(std::ranges::count(printed, '\n'), 1);
}

TEST(WarningsTest, ACollectorTakesThemInstead) {
  const internal::WarningCollector collector;
  ::testing::internal::CaptureStderr();
  internal::Warn({.message = "taken"});
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(collector.warnings().at(0).message, "taken");
}

}  // namespace
}  // namespace framefeed::test
