#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

// Snappy's library decodes only whole streams. But its encoders, and most others, compress each
// 64 KiB on its own, so a decoder that can start and stop there reads any part of a page in place.

namespace framefeed::internal {

inline constexpr int64_t kSnappyBlockBytes = 64 << 10;
// No encoder takes more for a block.
inline constexpr int64_t kMostStoredBlockBytes = kSnappyBlockBytes * 5 / 4;

// `stream` without the length that it starts with.
std::string_view AfterSnappyLength(std::string_view stream);

// Fills `plain` from the elements that start `stored`, and gives how many bytes those take. Nothing
// if they are damaged, end before or after `plain` does, or copy from before its start.
std::optional<int64_t> DecodeSnappy(std::string_view stored, std::span<char> plain);

}  // namespace framefeed::internal
