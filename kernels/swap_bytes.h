#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace framefeed::kernels {

// As std::swap_ranges, which would move one byte at a time. The two must not overlap.
inline void SwapBytes(std::byte* first, std::byte* second, int64_t count) {
  constexpr int64_t kPiece = 1024;
  std::byte held[kPiece];
  for (int64_t done = 0; done < count; done += kPiece) {
    const int64_t length = std::min(kPiece, count - done);
    std::copy_n(first + done, length, held);
    std::copy_n(second + done, length, first + done);
    std::copy_n(held, length, second + done);
  }
}

}  // namespace framefeed::kernels
