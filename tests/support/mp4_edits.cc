#include "framefeed/tests/support/mp4_edits.h"

#include <cstdint>
#include <stdexcept>

#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {
namespace {

std::string Word(int64_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

int64_t WordAt(const std::string& bytes, size_t at) {
  int64_t value = 0;
  for (const char byte : bytes.substr(at, 4)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

}  // namespace

// FFmpeg writes the header last, so no packet moves.
std::string WithEdits(const std::string& path, std::string_view name,
                      const std::vector<Edit>& edits) {
  std::string bytes = Contents(path);
  const int64_t movie_rate = WordAt(bytes, bytes.rfind("mvhd") + 16);
  const int64_t media_rate = WordAt(bytes, bytes.rfind("mdhd") + 16);
  const size_t list = bytes.rfind("elst");
  if (list == bytes.npos) throw std::runtime_error(path + " has no edit list to replace");
  const int64_t first_frame = WordAt(bytes, list + 16);
  std::string entries = Word(std::ssize(edits));
  for (const Edit& edit : edits) {
    const int64_t start = edit.start < 0 ? -1 : first_frame + edit.start * media_rate / 1000;
    entries += Word(edit.duration * movie_rate / 1000) + Word(start) + Word(1 << 16);
  }
  const int64_t old_size = 4 + 12 * WordAt(bytes, list + 8);
  bytes.replace(list + 8, old_size, entries);
  for (const char* box : {"elst", "edts", "trak", "moov"}) {
    const size_t size_at = bytes.rfind(box, list) - 4;
    bytes.replace(size_at, 4, Word(WordAt(bytes, size_at) + std::ssize(entries) - old_size));
  }
  return WriteScratch(name, bytes);
}

}  // namespace framefeed::test
