#include "framefeed/core/text.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(TextTest, OtherEncodingsAreRefused) {
  EXPECT_EQ(Must(internal::Utf8Text("\xEF\xBB\xBFtea é 猫")), "tea é 猫");
  // Windows-1252, GBK, UTF-16, a surrogate, and a character that is cut short.
  const std::string_view others[] = {
      "caf\xE9 x", "\xC3\xA8\xB9\xB7", {"a\0b\0", 4}, "\xED\xA0\x80", "\xE7\x8C"};
  for (const std::string_view bytes : others)
    EXPECT_TRUE(Fails(internal::Utf8Text(bytes), kInvalid, "save it as UTF-8"));
}

TEST(TextTest, JsonStringsAreValidWhateverTheBytes) {
  EXPECT_EQ(JsonString("é \"a\\b\"\n"), R"("é \"a\\b\"\u000a")");
  EXPECT_EQ(JsonString("caf\xE9\""), R"("caf\ufffd\"")");
}

}  // namespace
}  // namespace framefeed::test
