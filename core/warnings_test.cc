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

TEST(WarningsTest, ARefusalIsAnErrorUnlessACollectorTakesErrors) {
  using internal::WarningCollector;
  const auto refuse = [] { return internal::RefuseToGuess("a.csv", "two meanings", "set key"); };
  EXPECT_EQ(refuse(), absl::InvalidArgumentError("a.csv: two meanings; set key"));
  const WarningCollector of_warnings;
  EXPECT_FALSE(refuse().ok());
  const WarningCollector of_errors(WarningCollector::Takes::kWarningsAndErrors);
  EXPECT_TRUE(refuse().ok());
  EXPECT_TRUE(of_errors.warnings().at(0).is_error);
  EXPECT_TRUE(of_warnings.warnings().empty());
}

}  // namespace
}  // namespace framefeed::test
