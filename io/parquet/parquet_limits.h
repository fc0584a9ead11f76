#pragma once

#include <cstdint>

// A Parquet file beyond these is refused before anything is allocated. docs/limits.md lists them.
namespace framefeed::limits {

inline constexpr int64_t kParquetFooterBytes = 64 << 20;
inline constexpr int64_t kParquetRows = 1 << 28;
inline constexpr int64_t kParquetPageValues = 1 << 24;

}  // namespace framefeed::limits
