#include "framefeed/tools/command/progress_bar.h"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "absl/strings/str_format.h"

namespace framefeed::command {

ProgressBar::ProgressBar(int64_t total, std::string unit)
    : total_(total), unit_(std::move(unit)), on_terminal_(isatty(STDERR_FILENO) != 0) {
  Update(0);
}

double ProgressBar::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressBar::Update(int64_t done) {
  constexpr int kWidth = 30;
  const double now = seconds();
  if (!on_terminal_ || now - drawn_at_ < 0.1) return;
  drawn_at_ = now;
  const double fraction = static_cast<double>(done) / static_cast<double>(total_);
  const std::string bar(static_cast<size_t>(fraction * kWidth), '#');
  std::cerr << absl::StrFormat(
      "\r[%-*s] %d/%d %s%s\x1b[K", kWidth, bar, done, total_, unit_,
      done > 0 ? absl::StrFormat(", %.0f s left", now / fraction - now) : "");
}

void ProgressBar::Clear() {
  if (std::exchange(drawn_at_, -1) >= 0) std::cerr << "\r\x1b[K";
}

}  // namespace framefeed::command
