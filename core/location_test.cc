#include "framefeed/core/location.h"

#include "framefeed/core/status.h"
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
  EXPECT_EQ(PercentDecoded("%C3%A9%20%zz%2"), "é %zz%2");
  EXPECT_EQ(ParentPath("https://h/a/list.csv?sig=x/y"), "https://h/a");
  EXPECT_EQ(ParentPath("/list.csv"), "/");
}

TEST(LocationTest, MessagesLoseTheSecretsOfTheirUrls) {
  EXPECT_EQ(WithoutSecrets("https://me:p@ss@h/a b.mp4?sig=1&x=2: bad; see ftp://u:pw@h/x?y"),
            "https://h/a b.mp4?...: bad; see ftp://h/x?y");
  EXPECT_EQ(WithoutSecrets("ms://org/repo@file#token"), "ms://org/repo@file#...");
  for (const char* plain : {"a?b.mp4", "s3://b/what?.mp4: bad", "hf://org/repo:v1@file",
                            "https://h/a.mp4?...", "http://h/a.mp4: did you mean 'b'?"})
    EXPECT_EQ(WithoutSecrets(plain), plain);
  const absl::Status status =
      WithContext(DataLoss("http://h/a?key=1", ": it is bad"), "http://h/a?key=1");
  EXPECT_EQ(status.message(), "http://h/a?...: it is bad");
}

}  // namespace
}  // namespace framefeed::test
