#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/rational.h"

namespace framefeed {

// Reads "2", "0.5", "1e-3" or "1001/500" exactly.
absl::StatusOr<Rational> ParseRational(std::string_view text);

// Equally long time windows laid over a video, in exact arithmetic so that none is lost to
// rounding.
class ClipWindows {
 public:
  // Each starts `overlap` before the previous one ends; a negative overlap leaves gaps, one of them
  // before the first window. A partial window at the end is dropped.
  static absl::StatusOr<ClipWindows> Create(int64_t frames, Rational fps, Rational duration,
                                            Rational overlap);

  int64_t size() const { return size_; }
  // In seconds.
  double Start(int64_t window) const { return Seconds(first_ + window * step_); }
  double End(int64_t window) const { return Seconds(first_ + window * step_ + duration_); }

 private:
  double Seconds(__int128 ticks) const {
    return static_cast<double>(ticks) / static_cast<double>(ticks_per_second_);
  }

  __int128 ticks_per_second_ = 1;
  __int128 first_ = 0;
  __int128 step_ = 1;
  __int128 duration_ = 1;
  int64_t size_ = 0;
};

}  // namespace framefeed
