#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// By field, the size that a batch's pictures are padded to.
using Canvases = std::map<std::string, Size>;

// A picture, or masks that a batch stacks; otherwise null.
const Picture* StackedPicture(const Value& value);

// Pads below and to the right, and records each picture's size before. One that is larger than its
// canvas keeps its size.
absl::Status PadSample(const Canvases& canvases, Sample& sample);

// Lets the threads that make a padded batch learn all its sizes before any pixel is rendered.
class BatchPlan {
 public:
  using Getter = std::function<absl::StatusOr<Sample>(int64_t slot)>;

  explicit BatchPlan(int64_t size) : samples_(size) {}

  // Helps to get every slot's sample, then hands over this one's. Call it once for each slot.
  absl::StatusOr<Sample> Take(int64_t slot, const Getter& get);
  // Valid after Take.
  const Canvases& canvases() const { return canvases_; }

 private:
  std::mutex mutex_;
  std::condition_variable finished_;
  std::vector<absl::StatusOr<Sample>> samples_;
  int64_t started_ = 0;
  int64_t done_ = 0;
  Canvases canvases_;
};

}  // namespace framefeed::internal
