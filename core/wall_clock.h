#pragma once

#include <chrono>
#include <cstdint>

namespace framefeed::internal {

// Since 1970, so that processes can compare their readings.
inline int64_t NanosecondsNow() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

}  // namespace framefeed::internal
