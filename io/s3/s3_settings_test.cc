#include "framefeed/io/s3/s3_settings.h"

#include <cstdlib>

#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::S3Settings;
using enum S3Settings::Addressing;

// The expected URLs are those that botocore 1.45 makes. No request is sent.
TEST(S3SettingsTest, AddressesBucketsAsBotocoreDoes) {
  struct Case {
    const char* endpoint;
    S3Settings::Addressing addressing;
    const char* bucket;
    const char* url;
  };
  const Case cases[] = {
      {"", kAuto, "data", "https://data.s3.eu-west-1.amazonaws.com"},
      {"", kAuto, "my.data", "https://s3.eu-west-1.amazonaws.com/my.data"},
      {"", kAuto, "Old_Name", "https://s3.eu-west-1.amazonaws.com/Old_Name"},
      {"", kVirtual, "ab", "https://s3.eu-west-1.amazonaws.com/ab"},
      {"", kPath, "data", "https://s3.eu-west-1.amazonaws.com/data"},
      {"https://store.test", kAuto, "data", "https://store.test/data"},
      {"https://store.test", kVirtual, "data", "https://data.store.test"},
      {"https://store.test", kVirtual, "my.data", "https://store.test/my.data"},
      {"http://store.test:9000/base", kVirtual, "my.data", "http://my.data.store.test:9000/base"},
      {"http://127.0.0.1:9000", kVirtual, "data", "http://127.0.0.1:9000/data"},
      {"http://[::1]:9000", kVirtual, "data", "http://[::1]:9000/data"}};
  for (const Case& each : cases) {
    const S3Settings settings = {.endpoint = each.endpoint, .addressing = each.addressing};
    EXPECT_EQ(settings.UrlOfBucket(each.bucket, "eu-west-1"), each.url);
  }
  EXPECT_EQ(S3Settings().UrlOfBucket("data", "cn-north-1"),
            "https://data.s3.cn-north-1.amazonaws.com.cn");
}

TEST(S3SettingsTest, ConfiguredEndpointsCanBeIgnored) {
  setenv("AWS_CONFIG_FILE",
         WriteScratch("config", "[default]\nendpoint_url = https://store.test/\n").c_str(), 1);
  setenv("AWS_SHARED_CREDENTIALS_FILE", "/dev/null", 1);
  EXPECT_EQ(Must(S3Settings::Current())->endpoint, "https://store.test");
  setenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "True", 1);
  EXPECT_EQ(Must(S3Settings::Current())->endpoint, "");
}

}  // namespace
}  // namespace framefeed::test
