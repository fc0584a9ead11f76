#include "framefeed/io/caches/cache_coverage.h"

#include <cmath>

#include "absl/strings/str_cat.h"

namespace framefeed::internal {

void CacheCoverage::NoteCovered(int64_t frames, int64_t raw_bytes, int64_t packed_bytes) {
  covered_frames_ += frames;
  raw_bytes_ += static_cast<double>(raw_bytes);
  packed_bytes_ += static_cast<double>(packed_bytes);
}

void CacheCoverage::NoteDeclined(int64_t frames, uint64_t entry, int64_t raw_bytes) {
  if (reported_) return;
  declined_frames_ += frames;
  if (declined_.insert(entry).second) declined_bytes_ += static_cast<double>(raw_bytes);
}

std::optional<std::string> CacheCoverage::TakeReport(int64_t used_bytes, int ranks) {
  constexpr double kUsualPacking = 0.55;
  constexpr double kMargin = 1.1;
  if (reported_ || declined_frames_ == 0) return std::nullopt;
  reported_ = true;
  declined_ = {};
  const double packing = raw_bytes_ > 0 ? packed_bytes_ / raw_bytes_ : kUsualPacking;
  const double gigabytes =
      kMargin * (static_cast<double>(used_bytes) + declined_bytes_ * packing * ranks) / 1e9;
  const double second_digit = std::pow(10, std::floor(std::log10(gigabytes)) - 1);
  return absl::StrCat("it covers ", 100 * covered_frames_ / (covered_frames_ + declined_frames_),
                      "% of the frames that were read, and about ",
                      std::ceil(gigabytes / second_digit) * second_digit, " GB would cover all");
}

}  // namespace framefeed::internal
