#include <cstdlib>
#include <vector>

#include "framefeed/bench/inputs.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/remote_source.h"
#include "framefeed/io/tar/tar_index.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::bench {
namespace {

// What the block cache adds to reading packets, with a server that costs nothing.
void ReadRemotePackets(benchmark::State& state) {
  constexpr int64_t kSize = 16 << 20;
  std::vector<std::byte> packet(16 << 10);
  for ([[maybe_unused]] const auto iteration : state) {
    const auto source =
        internal::OpenRemote({}, "bench://", "bench", [](const internal::ByteRange& range) {
          return internal::Fetched{kSize, "", std::string(range.count, 'x')};
        }).value();
    for (int64_t at = 0; at < kSize; at += std::ssize(packet))
      Check(source->ReadAt(at, packet).status());
  }
  Report(state, kSize / std::ssize(packet), kSize);
}

BENCHMARK(ReadRemotePackets);

std::string InputShard(int members) {
  for (int i = 0; i < members; ++i)
    test::WriteScratch(absl::StrCat("shard/", i, ".jpg"), std::string(9000, 'x'));
  setenv("FOLDER", test::ScratchPath("").c_str(), 1);
  if (std::system(R"(cd "$FOLDER" && tar -cf shard.tar shard)") != 0)
    Check(absl::InternalError("tar failed"));
  return test::ScratchPath("shard.tar");
}

constexpr int kMembers = 1000;

void ScanTar(benchmark::State& state) {
  const auto shard = OpenFile(InputShard(kMembers)).value();
  for ([[maybe_unused]] const auto iteration : state)
    Check(internal::TarIndex::Scan(*shard).status());
  Report(state, kMembers, int64_t{512} * kMembers);
}

BENCHMARK(ScanTar);

// A member of an indexed shard, and the same file on its own.
void ReadSmallFile(benchmark::State& state, const char* name) {
  InputShard(kMembers);
  const std::string path = test::ScratchPath("") + name;
  for ([[maybe_unused]] const auto iteration : state) Check(ReadFile(path, 9000).status());
  Report(state, 1, 9000);
}

BENCHMARK_CAPTURE(ReadSmallFile, Member, "shard.tar/shard/500.jpg");
BENCHMARK_CAPTURE(ReadSmallFile, Plain, "shard/500.jpg");

}  // namespace
}  // namespace framefeed::bench
