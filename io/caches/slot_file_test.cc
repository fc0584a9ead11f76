#include "framefeed/io/caches/slot_file.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::SlotFile;

SlotFile::Key KeyOf(uint64_t number) { return {Random(number).Bits(), number}; }
std::string ValueOf(uint64_t number) {
  return std::string(1000 + number % 3000, static_cast<char>(number)) + absl::StrCat(number);
}

// Whatever is found must be right.
int CountFound(const SlotFile& file, int first, int end) {
  int found = 0;
  for (int number = first; number < end; ++number) {
    const std::optional<std::string> value = file.Find(KeyOf(number));
    EXPECT_TRUE(!value || *value == ValueOf(number)) << number;
    found += value.has_value();
  }
  return found;
}

TEST(SlotFileTest, KeepsTheLatestValuesWithinItsSize) {
  const std::string path = ScratchPath("bounded");
  const auto file = Must(SlotFile::Open(path, 4096, 1 << 20));
  for (int number = 0; number < 1000; ++number) Must(file->Put(KeyOf(number), ValueOf(number)));
  EXPECT_LE(std::filesystem::file_size(path), 1 << 20);
  EXPECT_EQ(CountFound(*Must(SlotFile::Open(path, 4096, 1 << 20)), 900, 1000), 100);
  EXPECT_EQ(CountFound(*file, 0, 500), 0);
  CountFound(*Must(SlotFile::Open(path, 4096, 600 << 10)), 0, 1000);
  EXPECT_LE(std::filesystem::file_size(path), 600 << 10);
}

TEST(SlotFileTest, WritersThatRaceAndAreKilledLeaveNothingWrong) {
  const auto file = Must(SlotFile::Open(ScratchPath("raced"), 4096, 0));
  std::vector<pid_t> writers;
  for (int seed = 0; seed < 3; ++seed) {
    if (writers.emplace_back(fork()) != 0) continue;
    for (Random random(seed);;) {
      const int64_t number = random.Integer(0, 199);
      std::ignore = file->Put(KeyOf(number), ValueOf(number));
    }
  }
  for (int found = 0; found < 20'000;) found += CountFound(*file, 0, 200);
  for (const pid_t writer : writers) {
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
  }
  EXPECT_GT(CountFound(*file, 0, 200), 50);
}

TEST(SlotFileTest, DamagedBytesReadAsAbsent) {
  Must(Must(SlotFile::Open(ScratchPath("damaged"), 4096, 0))->Put(KeyOf(1), ValueOf(1)));
  std::string bytes = Contents(ScratchPath("damaged"));
  bytes[4096 + 500] ^= 1;
  EXPECT_EQ(CountFound(*Must(SlotFile::Open(WriteScratch("damaged", bytes), 4096, 0)), 1, 2), 0);
}

}  // namespace
}  // namespace framefeed::test
