#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace framefeed::kernels {

// As std::swap_ranges, which would move one byte at a time. The two must not overlap.
inline void SwapBytes(std::byte* first, std::byte* second, int64_t count) {
  // A piece of a fixed size stays in registers.
  constexpr int64_t kPiece = 32;
  int64_t done = 0;
  for (; done + kPiece <= count; done += kPiece) {
    std::byte held[2][kPiece];
    std::memcpy(held[0], first + done, kPiece);
    std::memcpy(held[1], second + done, kPiece);
    std::memcpy(first + done, held[1], kPiece);
    std::memcpy(second + done, held[0], kPiece);
  }
  std::swap_ranges(first + done, first + count, second + done);
}

}  // namespace framefeed::kernels
