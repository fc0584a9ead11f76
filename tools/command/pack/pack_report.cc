#include "framefeed/tools/command/pack/pack_report.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "framefeed/core/status.h"

namespace framefeed::command {

void PackReport::Add(const Outcome& outcome) {
  if (!outcome.result.ok()) return failures_.push_back(outcome.result.status());
  if (outcome.kind == Outcome::Kind::kCopy) {
    ++copies_;
    return;
  }
  const Packed& packed = *outcome.result;
  existed_ += packed.existed;
  bytes_ += packed.bytes;
  if (outcome.source != last_counted_) source_bytes_ += packed.source_bytes;
  last_counted_ = outcome.source;
  if (outcome.kind == Outcome::Kind::kPhoto) {
    ++photos_;
    return;
  }
  sum_of_psnr_ += packed.psnr;
  if (videos_++ == 0 || packed.psnr < lowest_psnr_) {
    lowest_psnr_ = packed.psnr;
    worst_source_ = outcome.source;
  }
}

void PackReport::PrintSummary(const std::string& target, double seconds) const {
  std::string counts = photos_ > 0 ? absl::StrCat(photos_, " photos") : "";
  if (videos_ > 0 || photos_ == 0)
    counts = absl::StrCat(videos_, " videos", counts.empty() ? "" : " and ", counts);
  std::cout << absl::StrFormat("Packed %s into %s in %.1f s; %d were done before\n", counts, target,
                               seconds, existed_);
  if (source_bytes_ > 0) {
    const auto megabytes = [](int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    std::cout << absl::StrFormat(
        "Size: %.2f MB, %.0f%% of the sources' %.2f MB\n", megabytes(bytes_),
        100 * megabytes(bytes_) / megabytes(source_bytes_), megabytes(source_bytes_));
  }
  if (videos_ > 0) {
    std::cout << absl::StrFormat(
        "PSNR against the scaled frames: %.2f dB on average; the lowest is %.2f dB, for %s\n",
        sum_of_psnr_ / static_cast<double>(videos_), lowest_psnr_,
        internal::Printable(worst_source_));
  }
  if (copies_ > 0) std::cout << "Other files, copied as they are: " << copies_ << "\n";
}

absl::Status PackReport::PrintFailures(const std::vector<absl::Status>& differences) const {
  if (failures_.empty() && differences.empty()) return absl::OkStatus();
  std::cout << "Failed:\n";
  for (const std::vector<absl::Status>* list : {&failures_, &differences}) {
    for (const absl::Status& failure : *list)
      std::cout << "  " << internal::Printable(failure.message()) << "\n";
  }
  if (failures_.empty())
    return DataLoss("the packed folder holds more than its source, such as ",
                    differences[0].message());
  return DataLoss(failures_.size(), " of ", videos_ + photos_ + copies_ + std::ssize(failures_),
                  " files could not be packed");
}

}  // namespace framefeed::command
