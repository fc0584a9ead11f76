#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Arrow's values, written as Python prints them.

namespace framefeed::internal {

// The fewest digits that give the same number back.
std::string RealText(double number);
// `bytes` are a signed number of up to 128 bits, with its lowest byte first.
std::string DecimalText(std::string_view bytes, int64_t digits_after_point);

// Dates and timestamps count from 1970.
std::string DateText(int64_t ticks, int64_t ticks_per_day);
std::string TimeText(int64_t ticks, int64_t ticks_per_second, int hour_digits);
std::string TimestampText(int64_t ticks, int64_t ticks_per_second);

}  // namespace framefeed::internal
