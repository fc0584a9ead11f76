#include "framefeed/core/threads/interrupt.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(InterruptTest, AnyEnclosingScopeStops) {
  {
    const InterruptScope outer([] { return true; });
    const InterruptScope inner([] { return false; });
    EXPECT_TRUE(absl::IsCancelled(CheckInterrupt()));
  }
  EXPECT_TRUE(CheckInterrupt().ok());
}

}  // namespace
}  // namespace framefeed::test
