#include "framefeed/datasets/youtube_vis/packed_numbers.h"

namespace framefeed::internal {

namespace {

constexpr uint64_t kMoreFollows = 128;

}  // namespace

void AppendPacked(std::span<const int32_t> numbers, std::string& bytes) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    const int64_t change = int64_t{numbers[i]} - (i < 2 ? 0 : numbers[i - 2]);
    // The lowest bit is the sign.
    auto bits = static_cast<uint64_t>(change < 0 ? -2 * change - 1 : 2 * change);
    for (; bits >= kMoreFollows; bits >>= 7)
      bytes.push_back(static_cast<char>(bits | kMoreFollows));
    bytes.push_back(static_cast<char>(bits));
  }
}

std::vector<int32_t> Unpacked(std::string_view bytes) {
  std::vector<int32_t> numbers;
  numbers.reserve(bytes.size());
  uint64_t bits = 0;
  int shift = 0;
  for (const char letter : bytes) {
    const uint64_t group = static_cast<uint8_t>(letter);
    bits |= (group % kMoreFollows) << shift;
    shift += 7;
    if (group >= kMoreFollows) continue;
    const auto half = static_cast<int64_t>(bits / 2);
    const int64_t before = numbers.size() < 2 ? 0 : numbers[numbers.size() - 2];
    numbers.push_back(static_cast<int32_t>(before + (bits % 2 == 1 ? -half - 1 : half)));
    bits = 0;
    shift = 0;
  }
  return numbers;
}

}  // namespace framefeed::internal
