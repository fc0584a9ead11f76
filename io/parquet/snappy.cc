#include "framefeed/io/parquet/snappy.h"

#include <algorithm>
#include <cstring>

namespace framefeed::internal {

std::string_view AfterSnappyLength(std::string_view stream) {
  const auto last = std::ranges::find_if(stream, [](uint8_t byte) { return byte < 0x80; });
  return stream.substr(std::min<size_t>(last - stream.begin() + 1, stream.size()));
}

std::optional<int64_t> DecodeSnappy(std::string_view stored, std::span<char> plain) {
  constexpr size_t kLongestShortLiteral = 60;
  size_t in = 0;
  for (size_t out = 0; out < plain.size();) {
    if (in == stored.size()) return std::nullopt;
    // A tag's low bits tell a literal from the three kinds of copy, and the rest is a length.
    const size_t tag = static_cast<uint8_t>(stored[in++]);
    const size_t kind = tag % 4;
    size_t length = tag / 4 + 1;
    const size_t operand_bytes =
        kind == 0 ? length - std::min(length, kLongestShortLiteral) : size_t{1} << (kind - 1);
    if (operand_bytes > stored.size() - in) return std::nullopt;
    size_t operand = 0;
    for (size_t i = 0; i < operand_bytes; ++i)
      operand |= size_t{static_cast<uint8_t>(stored[in++])} << (8 * i);
    if (kind == 0 && operand_bytes > 0) length = operand + 1;
    if (kind == 1) {
      length = tag / 4 % 8 + 4;
      operand |= tag / 32 << 8;
    }
    if (length > plain.size() - out) return std::nullopt;
    char* const target = &plain[out];
    if (kind == 0) {
      if (length > stored.size() - in) return std::nullopt;
      std::memcpy(target, &stored[in], length);
      in += length;
    } else if (operand == 0 || operand > out) {
      return std::nullopt;
    } else if (const char* const earlier = target - operand; operand >= length) {
      std::memcpy(target, earlier, length);
    } else {
      // A copy that overlaps itself repeats a pattern.
      for (size_t i = 0; i < length; ++i) target[i] = earlier[i];
    }
    out += length;
  }
  return static_cast<int64_t>(in);
}

}  // namespace framefeed::internal
