#include "framefeed/decode/codecs/jpeg_hook.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Otherwise JPEGs would still be right, and nobody would notice that they had become slower.
TEST(JpegHookTest, ThePinnedLibraryPassesItsTrial) {
  EXPECT_TRUE(internal::MayReplaceUnitReader());
}

}  // namespace
}  // namespace framefeed::test
