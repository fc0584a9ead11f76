#include "framefeed/core/secrets.h"

#include "framefeed/core/status.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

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

TEST(SecretsTest, AFragmentIsSecretOnlyWhereItWasDeclaredSo) {
  internal::HideFragmentsOf("ms://");
  EXPECT_EQ(WithoutSecrets("ms://org/repo@file#token"), "ms://org/repo@file#...");
  EXPECT_EQ(WithoutSecrets("s3://bucket/take#2.mp4"), "s3://bucket/take#2.mp4");
}

}  // namespace
}  // namespace framefeed::test
