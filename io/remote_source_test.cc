#include "framefeed/io/remote_source.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <thread>

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

struct Server {
  explicit Server(int64_t size) {
    Random random(size);
    for (bytes.resize(size); char& byte : bytes) byte = static_cast<char>(random.Bits());
  }

  std::shared_ptr<const ByteSource> Open() {
    return Must(internal::OpenRemote(
        {}, "test://object", absl::StrCat(bytes.size(), extension),
        [this](const internal::ByteRange& range) {
          const int64_t count = knows_ranges ? range.count : std::max(range.count, range.most);
          ++requests;
          sent += count;
          return internal::Fetched{std::ssize(bytes), version, bytes.substr(range.first, count)};
        }));
  }

  std::string bytes;
  std::string version = "1";
  std::string extension;
  bool knows_ranges = true;
  std::atomic<int> requests = 0;
  std::atomic<int64_t> sent = 0;
};

absl::StatusOr<std::string> Read(const ByteSource& source, int64_t offset, int64_t count) {
  std::string bytes(count, '\0');
  FF_ASSIGN_OR_RETURN(const int64_t read,
                      source.ReadAt(offset, std::as_writable_bytes(std::span(bytes))));
  return bytes.substr(0, read);
}

TEST(RemoteSourceTest, ThreadsReadAnyRangeThroughASmallCache) {
  setenv("FRAMEFEED_REMOTE_CACHE_MB", "1", 1);
  for (const int64_t size : {0, 1, 65536, 3000001}) {
    Server server(size);
    const auto source = server.Open();
    std::vector<std::jthread> threads;
    for (int seed = 0; seed < 3; ++seed) {
      threads.emplace_back([&, random = Random(seed)]() mutable {
        for (int i = 0; i < 50; ++i) {
          const int64_t offset = random.Integer(0, size);
          const int64_t count = random.Integer(0, 400000);
          EXPECT_TRUE(Must(Read(*source, offset, count)) == server.bytes.substr(offset, count));
        }
      });
    }
    threads.clear();
    server.sent = 0;
    Must(Read(*source, 0, size));
    EXPECT_GE(server.sent, size - (1 << 20)) << "the cache holds more than it may";
  }
  unsetenv("FRAMEFEED_REMOTE_CACHE_MB");
}

TEST(RemoteSourceTest, RequestsAreFewAndNothingIsFetchedTwice) {
  Server server(4 << 20);
  const auto source = server.Open();
  source->WillRead(1 << 20, 1 << 20);
  for (int64_t at = 1 << 20; at < 2 << 20; at += 4096) Must(Read(*source, at, 4096));
  EXPECT_EQ(server.requests, 2);
  EXPECT_EQ(server.sent, (256 << 10) + (1 << 20));
  for (int64_t at = 0; at < source->size(); at += 4096) Must(Read(*source, at, 4096));
  EXPECT_LE(server.requests, 12);
  Must(Read(*server.Open(), 0, source->size()));
  EXPECT_EQ(server.sent, source->size() + 1);
}

// Opens the server's object as a tar file's member does, and reads a header and then the whole.
void ExpectSample(Server& server, int64_t first, int64_t count, int64_t beyond = 0) {
  const auto source = server.Open();
  source->WillRead(first, count);
  EXPECT_EQ(Must(Read(*source, first + 5, 9)), server.bytes.substr(first + 5, 9));
  EXPECT_TRUE(Must(Read(*source, first, count + beyond)) ==
              server.bytes.substr(first, count + beyond));
}

TEST(RemoteSourceTest, ASampleOfATarFileCostsOnlyItsOwnBytesOnce) {
  Server server(2 << 20);
  server.extension = ".tar";
  ExpectSample(server, 50001, 100000);
  ExpectSample(server, 50001, 100000);
  // Each opening asks for one byte, to learn the version.
  EXPECT_EQ(server.requests, 2 + 1);
  EXPECT_EQ(server.sent, 2 + 100000);
  ExpectSample(server, 50001, 90000, /*beyond=*/70000);
  server.version = "2";
  server.bytes[60000] ^= 1;
  ExpectSample(server, 50001, 100000);
}

TEST(RemoteSourceTest, AServerThatIgnoresRangesSendsATarFilesSamplesTogether) {
  Server server(3 << 20);
  server.extension = ".tar";
  server.knows_ranges = false;
  constexpr int kSamples = 20;
  for (int64_t i = 0; i < kSamples; ++i) ExpectSample(server, 50001 + i * 100000, 100000);
  EXPECT_EQ(server.requests, kSamples + 1);
}

TEST(RemoteSourceTest, NeverMixesTwoVersions) {
  Server server(1 << 20);
  const auto old = server.Open();
  server.version = "2";
  server.bytes[0] ^= 1;
  EXPECT_TRUE(
      Fails(Read(*old, 900000, 1), absl::StatusCode::kUnavailable, "test://object: it changed"));
  EXPECT_EQ(Must(Read(*server.Open(), 0, 9)), server.bytes.substr(0, 9));
  // Without a version, nothing is trusted from one opening to the next.
  server.version = "";
  for (int i = 0; i < 2; ++i, server.bytes[0] ^= 1)
    EXPECT_EQ(Must(Read(*server.Open(), 0, 9)), server.bytes.substr(0, 9));
}

}  // namespace
}  // namespace framefeed::test
