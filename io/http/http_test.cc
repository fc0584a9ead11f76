// Answers that no real server gives on request. The Python tests use nginx and SeaweedFS.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "framefeed/io/byte_source.h"
#include "framefeed/io/http/http_waits.h"
#include "framefeed/io/list_files.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

// Gives each connection on loopback the next answer, and closes it.
class Scripted {
 public:
  explicit Scripted(std::vector<std::string> answers) {
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof(address);
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, length) || listen(socket_, 8) ||
        getsockname(socket_, generic, &length))
      throw std::runtime_error("cannot listen");
    url_ = absl::StrCat("http://127.0.0.1:", ntohs(address.sin_port));
    setenv("AWS_ENDPOINT_URL_S3", url_.c_str(), 1);
    // With keys in these, no provider of keys is asked.
    for (const char* variable : {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"})
      setenv(variable, "test", 1);
    for (const char* variable : {"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"})
      setenv(variable, "/dev/null", 1);
    setenv("FRAMEFEED_HTTP_RETRIES", "1", 1);
    thread_ = std::thread([this, answers = std::move(answers)] {
      for (const std::string& answer : answers) {
        const int peer = accept(socket_, nullptr, nullptr);
        char request[4096];
        const std::string text = "HTTP/1.0 " + answer;
        if (recv(peer, request, sizeof(request), 0) > 0)
          send(peer, text.data(), text.size(), MSG_NOSIGNAL);
        close(peer);
      }
    });
  }
  ~Scripted() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  absl::StatusOr<std::string> Read() const { return ReadFile(url_ + "/a?sig=secret", 99); }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string url_;
  std::thread thread_;
};

constexpr auto kUnavailable = absl::StatusCode::kUnavailable;

std::string Error(std::string_view code) {
  return absl::StrCat("<?xml version='1.0'?><Error><Code>", code, "</Code></Error>");
}

TEST(HttpTest, PutsAnObjectTogetherFromWhateverComes) {
  EXPECT_EQ(Must(Scripted({"200 OK\r\n\r\nno length"}).Read()), "no length");
  EXPECT_EQ(Must(Scripted({"416 No\r\n\r\n"}).Read()), "");
  EXPECT_EQ(Must(Scripted({"206 OK\r\nContent-Range: bytes 0-1/5\r\n\r\nab",
                           "206 OK\r\nContent-Range: bytes 1-4/5\r\n\r\nbcde"})
                     .Read()),
            "abcde");
  EXPECT_EQ(Must(Scripted({"200 OK\r\nContent-Length: 4\r\n\r\nab",
                           "200 OK\r\nContent-Length: 4\r\n\r\nabcd"})
                     .Read()),
            "abcd");
}

TEST(HttpTest, RefusesWhatItCannotTrust) {
  EXPECT_TRUE(Fails(Scripted({"206 OK\r\nContent-Range: bytes 3-4/5\r\n\r\nde"}).Read(),
                    kUnavailable, "/a?...: the server sent another range"));
  EXPECT_TRUE(Fails(
      Scripted(std::vector<std::string>(2, "206 OK\r\nContent-Range: bytes 0-4/*\r\n\r\nabcde"))
          .Read(),
      kUnavailable, "does not tell its size"));
  EXPECT_TRUE(Fails(Scripted({"302 Found\r\nLocation: file:///dev/null\r\n\r\n"}).Read(),
                    kUnavailable, "to file, which is not followed"));
  EXPECT_TRUE(
      Fails(Scripted(std::vector<std::string>(11, "302 Found\r\nLocation: /a\r\n\r\n")).Read(),
            kUnavailable, "more than 10 times"));
  EXPECT_TRUE(Fails(Scripted({"503 Busy\r\n\r\n", "503 Busy\r\n\r\n" + Error("SlowDown")}).Read(),
                    kUnavailable, "503 SlowDown (tried 2 times)"));
}

TEST(HttpTest, ReadsEachWayToAskForAWait) {
  const auto asked = [](long status, std::map<std::string, std::string> headers) {
    return internal::SecondsAskedFor({status, std::move(headers)});
  };
  EXPECT_EQ(asked(503, {{"retry-after", "300"}}), 300);
  EXPECT_EQ(asked(429, {{"retry-after", "Wed, 21 Oct 2015 07:32:00 GMT"},
                        {"date", "Wed, 21 Oct 2015 07:28:00 GMT"}}),
            240);
  EXPECT_EQ(asked(429, {{"retry-after", "Wed, 21 Oct 2015 07:32:00 GMT"}}), 0);
  EXPECT_EQ(asked(429, {{"ratelimit", R"("api";r=9;t=900, "resolvers";r=0;t=271)"}}), 271);
  EXPECT_EQ(asked(302, {{"ratelimit", "limit=100, remaining=0, reset=50"}}), 50);
  EXPECT_EQ(asked(206, {{"ratelimit-remaining", "0"}, {"ratelimit-reset", "7"}}), 7);
  EXPECT_EQ(asked(206, {{"ratelimit", R"("resolvers";r=2999;t=271)"}}), 0);
}

TEST(HttpTest, WaitsAsAskedButNotForHours) {
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(
      Must(Scripted({"429 Slow\r\nRateLimit: \"a\";r=0;t=1\r\n\r\n", "200 OK\r\n\r\nab"}).Read()),
      "ab");
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));
  EXPECT_TRUE(Fails(Scripted({"429 Slow\r\nRetry-After: 7200\r\n\r\n"}).Read(), kUnavailable,
                    "a wait of 7200 s"));
  EXPECT_EQ(
      Must(Scripted({"400 Bad\r\n\r\n" + Error("RequestTimeout"), "200 OK\r\n\r\nab"}).Read()),
      "ab");
}

TEST(S3Test, AListingEndsOrFails) {
  const auto list = [](std::vector<std::string> pages) {
    for (std::string& page : pages)
      page =
          absl::StrCat("200 OK\r\n\r\n<ListBucketResult xmlns='s3'>", page, "</ListBucketResult>");
    const Scripted server(pages);
    return ListFiles("s3://bucket/f", [](std::string_view) { return true; });
  };
  const std::string more =
      "<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>";
  EXPECT_THAT(
      Must(list({"<Contents><Key>f/b&amp;lt;</Key></Contents>" + more,
                 "<Contents><Key>f/a/</Key></Contents><Contents><Key>f/a/c</Key></Contents>"})),
      ElementsAre("a/c", "b&lt;"));
  EXPECT_THAT(Must(list({"<Contents><Key>f/./a&#x1;&#13;+</Key></Contents><Contents><Key>f/../b</"
                         "Key></Contents>"})),
              ElementsAre("./a\x01\r+"));
  EXPECT_THAT(
      Must(list({"<EncodingType>url</EncodingType><Contents><Key>f/a+%2B%0A</Key></Contents>"})),
      ElementsAre("a +\n"));
  EXPECT_TRUE(Fails(list({more, more}), kUnavailable, "does not move on"));
  EXPECT_THAT(Must(list({"<!-- <Contents><Key>f/no</Key></Contents> --><Contents id='1'>"
                         "<Key >f/&#233;&#x1F600;</Key ></Contents><Contents><Key><![CDATA[f/<&]]>"
                         "</Key></Contents><IsTruncated/>"})),
              ElementsAre("<&", "é😀"));
  EXPECT_TRUE(Fails(list({"<Contents><Key>f/a</Contents>"}), kUnavailable, "no S3 listing"));
  const Scripted moved(
      std::vector<std::string>(2, "301 Moved\r\nx-amz-bucket-region: eu-west-1\r\n\r\n"));
  EXPECT_TRUE(Fails(OpenFile("s3://bucket/a"), kUnavailable, "set AWS_REGION to eu-west-1"));
}

}  // namespace
}  // namespace framefeed::test
