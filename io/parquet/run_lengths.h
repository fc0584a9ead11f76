#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace framefeed::internal {

// The first `count` numbers of Parquet's hybrid of repeated and bit-packed runs, in which a page
// tells its nulls and refers to its dictionary. Nothing if the runs are damaged or too few.
std::optional<std::vector<uint32_t>> DecodeRunLengths(std::string_view runs, int bits,
                                                      int64_t count);

}  // namespace framefeed::internal
