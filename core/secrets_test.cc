#include "framefeed/core/secrets.h"

#include "framefeed/core/status.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::PathWithoutSecrets;
using internal::WithoutSecrets;

TEST(SecretsTest, MessagesLoseTheSecretsOfTheirUrls) {
  EXPECT_EQ(WithoutSecrets("https://me:p@ss@h/a b.mp4?sig=1&x=2: bad; see ftp://u:pw@h/x?y"),
            "https://h/a b.mp4?...: bad; see ftp://h/x?y");
  for (const char* plain : {"a?b.mp4", "s3://b/what?.mp4: bad", "hf://org/repo:v1@file",
                            "https://h/a.mp4?...", "http://h/a.mp4: did you mean 'b'?"})
    EXPECT_EQ(WithoutSecrets(plain), plain);
  const absl::Status status =
      WithContext(DataLoss("http://h/a?key=1", ": it is bad"), "http://h/a?key=1");
  EXPECT_EQ(status.message(), "http://h/a?...: it is bad");
}

TEST(SecretsTest, APasswordMayHaveAnyCharacter) {
  for (const std::string scheme : {"https://", "sftp://"}) {
    for (const char* password : {"a b", "a: b", "a/b", "/a", "a?b", "a#b", "a@b", "a@b/c?d", "a\nb",
                                 "'a')", "a/b@c/d", "12ab/c"}) {
      const std::string url = absl::StrCat(scheme, "me:", password, "@h:81/a.mp4");
      EXPECT_EQ(PathWithoutSecrets(url), scheme + "h:81/a.mp4") << url;
      EXPECT_EQ(WithoutSecrets(url + ": bad"), scheme + "h:81/a.mp4: bad") << url;
    }
  }
}

TEST(SecretsTest, AQueryMayHaveAnyCharacter) {
  for (const char* query : {"to=http://x/y&sig=1", "a=b@c/d", "a?b#c"})
    EXPECT_EQ(WithoutSecrets(absl::StrCat("http://h/a?", query, ": bad")), "http://h/a?...: bad");
  EXPECT_EQ(PathWithoutSecrets("http://h/a: b.mp4?sig=1: 2 3');"), "http://h/a: b.mp4");
  EXPECT_EQ(PathWithoutSecrets("az://box/list.csv?sv=1&sig=2"), "az://box/list.csv");
  EXPECT_EQ(WithoutSecrets("http://proxy/ftp://u:p@h/a?b"), "http://proxy/ftp://h/a?...");
}

TEST(SecretsTest, NamesWithoutSecretsStayWhole) {
  for (const char* name :
       {"a?b:c@d.jpg", "http://h:80/a@2x.png", "http://[::1]/me@a.org/b", "s3://b/watch?v=1.mp4",
        "http://h/a:b@c/d", "hf://datasets/org/repo@main/a.mp4"}) {
    EXPECT_EQ(PathWithoutSecrets(name), name);
    EXPECT_EQ(WithoutSecrets(name), name);
  }
  EXPECT_EQ(PathWithoutSecrets("http://u:p@nas/a@2x.png"), "http://nas/a@2x.png");
}

TEST(SecretsTest, AFragmentIsSecretOnlyWhereItWasDeclaredSo) {
  internal::HideFragmentsOf("ms://");
  EXPECT_EQ(WithoutSecrets("ms://org/repo@file#token"), "ms://org/repo@file#...");
  EXPECT_EQ(WithoutSecrets("s3://bucket/take#2.mp4"), "s3://bucket/take#2.mp4");
}

}  // namespace
}  // namespace framefeed::test
