#include <cstdint>
#include <cstdlib>

#include "framefeed/io/byte_source.h"
#include "framefeed/io/tar/tar_index.h"

// Checksums are set right first, or few inputs would get past the first header.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string bytes(data, data + size);
  for (size_t at = 0; at + 512 <= size; at += 512) {
    if (bytes[at + 148] != '0') continue;
    bytes.replace(at + 148, 8, 8, ' ');
    int sum = 0;
    for (const unsigned char byte : std::string_view(bytes).substr(at, 512)) sum += byte;
    for (int digit = 5; digit >= 0; --digit, sum /= 8)
      bytes[at + 148 + digit] = static_cast<char>('0' + sum % 8);
  }
  const auto index = framefeed::internal::TarIndex::Scan(*framefeed::MemorySource("tar", bytes));
  if (!index.ok()) return 0;
  for (const auto& member : index->members()) {
    if (member.size < 0 || member.offset + member.size > std::ssize(bytes) ||
        index->Find(member.name) == nullptr)
      std::abort();
  }
  return 0;
}
