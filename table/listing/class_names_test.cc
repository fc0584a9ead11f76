#include "framefeed/table/listing/class_names.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(ClassNamesTest, EveryUsualFormGivesTheSameNames) {
  for (const char* text :
       {"air drumming\nzumba\n", "\uFEFFair drumming\r\n\r\nzumba", "1 zumba\n0 air drumming",
        "id,name\n0,air drumming\n1,zumba\n", "\"air drumming\",0\nzumba,1",
        R"(["air drumming", "zumba"])", R"({"zumba": "1", "air drumming": 0})",
        R"({"0": "air drumming", "1": "zumba"})"}) {
    EXPECT_THAT(Must(internal::ParseClassNames(text)), ElementsAre("air drumming", "zumba"))
        << text;
  }
  EXPECT_TRUE(Fails(internal::ParseClassNames("1 a\n2 b"), kInvalid, "none is 0"));
  EXPECT_TRUE(
      Fails(internal::ParseClassNames("0 a\n0 b"), kInvalid, "two classes have the number 0"));
  EXPECT_TRUE(Fails(internal::ParseClassNames(R"({"a": [)"), kInvalid, "JSON"));
}

}  // namespace
}  // namespace framefeed::test
