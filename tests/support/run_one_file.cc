// The main function of tests that share a binary. It runs those of one source file.

#include <iostream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"

namespace {

// As a GoogleTest filter. Empty if there are none.
std::string TestsIn(std::string_view file) {
  std::string filter;
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int s = 0; s < all.total_test_suite_count(); ++s) {
    const testing::TestSuite& suite = *all.GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      const testing::TestInfo& test = *suite.GetTestInfo(t);
      if (std::string_view(test.file()).ends_with(file))
        absl::StrAppend(&filter, suite.name(), ".", test.name(), ":");
    }
  }
  return filter;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const std::string filter = argc == 2 ? TestsIn(argv[1]) : "";
  if (filter.empty()) {
    std::cerr << "name one source file that has tests in this binary\n";
    return 1;
  }
  // Bazel's --test_filter takes precedence.
  if (GTEST_FLAG_GET(filter) == "*") GTEST_FLAG_SET(filter, filter);
  return RUN_ALL_TESTS();
}
