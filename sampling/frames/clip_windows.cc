#include "framefeed/sampling/frames/clip_windows.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"

namespace framefeed {

absl::StatusOr<Rational> ParseRational(std::string_view text) {
  using Halves = std::pair<std::string_view, std::string_view>;
  const absl::Status invalid =
      InvalidArgument("'", text, "' is not a decimal number or a fraction of at most 18 digits");
  Rational value;
  if (text.find('/') != std::string_view::npos) {
    const Halves parts = absl::StrSplit(text, absl::MaxSplits('/', 1));
    if (!absl::SimpleAtoi(parts.first, &value.numerator) ||
        !absl::SimpleAtoi(parts.second, &value.denominator) || value.denominator <= 0) {
      return invalid;
    }
    return value;
  }
  const Halves number = absl::StrSplit(text, absl::MaxSplits(absl::ByAnyChar("eE"), 1));
  const Halves digits = absl::StrSplit(number.first, absl::MaxSplits('.', 1));
  int exponent = 0;
  if (!absl::SimpleAtoi(absl::StrCat(digits.first, digits.second), &value.numerator) ||
      (number.first != text && !absl::SimpleAtoi(number.second, &exponent))) {
    return invalid;
  }
  const int64_t shift = exponent - std::ssize(digits.second);
  if (std::abs(shift) > 18) return invalid;
  int64_t& scaled = shift > 0 ? value.numerator : value.denominator;
  for (int64_t i = 0; i < std::abs(shift); ++i) {
    if (__builtin_mul_overflow(scaled, 10, &scaled)) return invalid;
  }
  return value;
}

absl::StatusOr<ClipWindows> ClipWindows::Create(int64_t frames, Rational fps, Rational duration,
                                                Rational overlap) {
  if (duration.numerator <= 0) return InvalidArgument("clip_duration must be positive");
  const int64_t shared = std::gcd(duration.denominator, overlap.denominator);
  ClipWindows windows;
  windows.ticks_per_second_ = __int128{duration.denominator / shared} * overlap.denominator;
  windows.duration_ = __int128{duration.numerator} * (overlap.denominator / shared);
  const __int128 overlap_ticks = __int128{overlap.numerator} * (duration.denominator / shared);
  windows.step_ = windows.duration_ - overlap_ticks;
  if (windows.step_ <= 0) return InvalidArgument("overlap must be less than clip_duration");
  windows.first_ = std::max<__int128>(-overlap_ticks, 0);

  // Rounding the video's length down to whole ticks changes no comparison with whole ticks.
  __int128 length = 0;
  const bool overflows = __builtin_mul_overflow(__int128{frames} * fps.denominator,
                                                windows.ticks_per_second_, &length);
  const __int128 slack =
      overflows ? 0 : length / fps.numerator - windows.first_ - windows.duration_;
  if (overflows || slack / windows.step_ >= std::numeric_limits<int64_t>::max()) {
    return InvalidArgument("clip_duration and overlap are too finely divided");
  }
  windows.size_ = slack < 0 ? 0 : static_cast<int64_t>(slack / windows.step_) + 1;
  return windows;
}

}  // namespace framefeed
