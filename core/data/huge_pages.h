#pragma once

#include <cstdint>

namespace framefeed {

inline constexpr int64_t kHugePage = 2 << 20;

// For large memory that is yet to be touched: it then takes far fewer page faults.
void PreferHugePages(void* memory, int64_t bytes);

}  // namespace framefeed
