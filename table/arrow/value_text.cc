#include "framefeed/table/arrow/value_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "absl/strings/str_format.h"

namespace framefeed::internal {

std::string RealText(double number) {
  const double size = std::abs(number);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 32> digits;
  std::string text(
      digits.data(),
      std::to_chars(digits.data(), digits.data() + digits.size(), number,
                    is_plain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr);
  return is_plain && text.find('.') == text.npos ? text + ".0" : text;
}

std::string DecimalText(std::string_view bytes, int64_t digits_after_point) {
  const bool is_negative = static_cast<int8_t>(bytes.back()) < 0;
  __uint128_t size = is_negative ? ~__uint128_t{0} : 0;
  bytes.copy(reinterpret_cast<char*>(&size), sizeof(size));
  if (is_negative) size = -size;
  std::string text;
  for (int64_t place = 0; size > 0 || place <= digits_after_point; ++place, size /= 10) {
    if (place > 0 && place == digits_after_point) text += '.';
    text += static_cast<char>('0' + size % 10);
  }
  if (is_negative) text += '-';
  std::ranges::reverse(text);
  return text;
}

std::string DateText(int64_t ticks, int64_t ticks_per_day) {
  // The calendar of std::chrono ends some 30,000 years either way.
  constexpr int64_t kMostDays = 10'000'000;
  const int64_t days = ticks / ticks_per_day - (ticks % ticks_per_day < 0 ? 1 : 0);
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(std::clamp(days, -kMostDays, kMostDays))));
  return absl::StrFormat("%04d-%02u-%02u", static_cast<int>(date.year()),
                         static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string TimeText(int64_t ticks, int64_t ticks_per_second, int hour_digits) {
  const uint64_t size = ticks < 0 ? -static_cast<uint64_t>(ticks) : ticks;
  const uint64_t seconds = size / ticks_per_second;
  const uint64_t nanoseconds = size % ticks_per_second * (1'000'000'000 / ticks_per_second);
  std::string text = absl::StrFormat("%s%0*d:%02d:%02d", ticks < 0 ? "-" : "", hour_digits,
                                     seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (nanoseconds % 1000 != 0) return absl::StrFormat("%s.%09d", text, nanoseconds);
  return nanoseconds == 0 ? text : absl::StrFormat("%s.%06d", text, nanoseconds / 1000);
}

std::string TimestampText(int64_t ticks, int64_t ticks_per_second) {
  const int64_t day = 86'400 * ticks_per_second;
  return DateText(ticks, day) + " " +
         TimeText((ticks % day + day) % day, ticks_per_second, /*hour_digits=*/2);
}

}  // namespace framefeed::internal
