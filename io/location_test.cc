#include "framefeed/io/location.h"

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

TEST(LocationTest, OnlyASchemeWithTwoSlashesMakesAUrl) {
  EXPECT_EQ(SchemeOf("S3://bucket/key"), "s3");
  for (const char* path :
       {"", "a:b.mp4", "concat:a|b", "C://videos", "dir/http://x", "10://x", "http:/x"})
    EXPECT_FALSE(IsUrl(path)) << path;
}

TEST(LocationTest, JoinsNamesAsEachKindOfFolderNeeds) {
  EXPECT_EQ(JoinPath("root", "a b%.mp4"), "root/a b%.mp4");
  EXPECT_EQ(JoinPath("root/", "/a.mp4"), "/a.mp4");
  EXPECT_EQ(JoinPath("root", "s3://b/a.mp4"), "s3://b/a.mp4");
  EXPECT_EQ(JoinPath("s3://b/root", "./a b?.mp4"), "s3://b/root/a b?.mp4");
  EXPECT_EQ(JoinPath("https://h/root?sig=1", "é/a b#%?.mp4"),
            "https://h/root/%C3%A9/a%20b%23%25%3F.mp4?sig=1");
  EXPECT_EQ(JoinPath("https://h/a b?sig=1 2", "c"), "https://h/a%20b/c?sig=1%202");
  EXPECT_EQ(JoinPath("root", "https://h/a?sig=1\n2"), "https://h/a?sig=1%0A2");
  EXPECT_EQ(PercentDecoded("%C3%A9%20%zz%2"), "é %zz%2");
  EXPECT_EQ(ParentPath("https://h/a/list.csv?sig=x/y"), "https://h/a");
  EXPECT_EQ(ParentPath("/list.csv"), "/");
}

}  // namespace
}  // namespace framefeed::test
