#include <malloc.h>

#include <filesystem>

#include "framefeed/decode/video_reader.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"

namespace framefeed::test {
namespace {

struct Usage {
  static Usage Now() {
    const auto count = [](const char* folder) {
      return std::distance(std::filesystem::directory_iterator(folder),
                           std::filesystem::directory_iterator());
    };
    const struct mallinfo heap = mallinfo();
    return {int64_t{heap.uordblks} + heap.hblkhd, count("/proc/self/fd"), count("/proc/self/task")};
  }

  int64_t heap_bytes;
  int64_t descriptors;
  int64_t threads;
};

TEST(ResourcesTest, FiveThousandOpensLeaveNothingBehind) {
  const std::string paths[] = {MakeClip("a.mp4", 6), MakeClip("b.mkv", 6), MakeClip("c.avi", 6),
                               MakeClip("d.ts", 6), WriteScratch("e.mp4", "no video")};
  const auto use = [&](int times) {
    for (int i = 0; i < times; ++i) {
      const auto reader = VideoReader::Open(paths[i % 5], {.threads = 1 + i % 2});
      ASSERT_EQ(reader.ok(), i % 5 < 4);
      if (reader.ok()) Must((*reader)->Get(i % 6));
    }
  };
  use(200);
  const Usage before = Usage::Now();
  use(5000);
  const Usage after = Usage::Now();
  std::cout << "heap growth: " << after.heap_bytes - before.heap_bytes << " bytes\n";
  EXPECT_LT(after.heap_bytes - before.heap_bytes, 5000 * 16);  // Less than one allocation each.
  EXPECT_EQ(after.descriptors, before.descriptors);
  EXPECT_LE(after.threads, before.threads + 2);  // Joined threads linger in /proc for a moment.
}

TEST(ResourcesTest, AnIdleReaderDoesNoWork) {
  const auto reader = Must(VideoReader::Open(MakeClip("idle.mp4", 90), {.threads = 1}));
  const Usage before = Usage::Now();
  Must(reader->Next());
  EXPECT_EQ(Usage::Now().threads, before.threads);
  EXPECT_LE(reader->PacketsDecoded(), 3);
}

}  // namespace
}  // namespace framefeed::test
