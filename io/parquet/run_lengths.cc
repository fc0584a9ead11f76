#include "framefeed/io/parquet/run_lengths.h"

#include <algorithm>

namespace framefeed::internal {
namespace {

std::optional<int64_t> TakeVarint(std::string_view& rest) {
  int64_t number = 0;
  for (int shift = 0; shift < 35 && !rest.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(rest[0]);
    rest.remove_prefix(1);
    number |= int64_t{byte & 0x7F} << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

// Numbers are packed from each byte's lowest bit on.
uint32_t BitsAt(std::string_view bytes, int64_t first, int bits) {
  uint64_t word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof(word), first / 8);
  return static_cast<uint32_t>(word >> first % 8 & ((uint64_t{1} << bits) - 1));
}

}  // namespace

std::optional<std::vector<uint32_t>> DecodeRunLengths(std::string_view runs, int bits,
                                                      int64_t count) {
  if (bits > 32) return std::nullopt;
  std::vector<uint32_t> numbers;
  while (std::ssize(numbers) < count) {
    const std::optional<int64_t> head = TakeVarint(runs);
    if (!head) return std::nullopt;
    // A packed run counts groups of eight. Some writers leave out what the last group does not use.
    const bool is_packed = *head % 2 != 0;
    const int64_t length = std::min(*head / 2 * (is_packed ? 8 : 1), count - std::ssize(numbers));
    const int64_t bytes = ((is_packed ? length : 1) * bits + 7) / 8;
    if (bytes > std::ssize(runs)) return std::nullopt;
    for (int64_t i = 0; i < length; ++i)
      numbers.push_back(BitsAt(runs, is_packed ? i * bits : 0, bits));
    runs.remove_prefix(bytes);
  }
  return numbers;
}

}  // namespace framefeed::internal
