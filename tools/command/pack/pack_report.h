#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/tools/command/pack/packed_file.h"

namespace framefeed::command {

// What became of one file.
struct Outcome {
  enum class Kind { kVideo, kPhoto, kCopy };

  Kind kind = Kind::kVideo;
  std::string source;
  absl::StatusOr<Packed> result = Packed();
};

// Sums up a run on standard output.
class PackReport {
 public:
  // The cuts of one video must come one after another, so that its size counts once.
  void Add(const Outcome& outcome);

  void PrintSummary(const std::string& target, double seconds) const;
  // Lists the files that failed and the target's `differences` from its source, and fails if there
  // are any.
  absl::Status PrintFailures(const std::vector<absl::Status>& differences = {}) const;

 private:
  int64_t videos_ = 0;
  int64_t photos_ = 0;
  int64_t copies_ = 0;
  int64_t existed_ = 0;
  int64_t bytes_ = 0;
  int64_t source_bytes_ = 0;
  std::string last_counted_;
  double sum_of_psnr_ = 0;
  double lowest_psnr_ = 0;
  std::string worst_source_;
  std::vector<absl::Status> failures_;
};

}  // namespace framefeed::command
