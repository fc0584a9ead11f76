#include <cerrno>

#include "framefeed/core/machine_faults.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(MachineFaultsTest, AnAllocatorThatSucceedsButSetsErrnoIsNoLackOfMemory) {
  int tries = 0;
  const auto work = [&]() -> absl::StatusOr<int> {
    errno = ENOMEM;
    return ++tries;
  };
  EXPECT_EQ(Must(internal::GuardedAndRepeated(work)), 2);
}

}  // namespace
}  // namespace framefeed::test
