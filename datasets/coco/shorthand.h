#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "framefeed/datasets/dataset.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {

// Coco's keys for scaling, flipping, normalising and padding, as the transforms that they stand
// for.
class CocoShorthand {
 public:
  // As in CocoOptions.
  struct Keys {
    std::vector<int> scales;
    std::optional<bool> as_range;
    bool antialias = false;
    double flip_ratio = 0;
    std::vector<double> mean;
    std::vector<double> std;
    int size_divisor = 1;
    bool test_mode = false;
  };

  static absl::StatusOr<CocoShorthand> Of(const Keys& keys);

  // How many samples an image gives. In test mode, each scale and flip is one.
  int64_t views() const { return std::ssize(resizes_) * std::ssize(flips_); }

  // Scales and flips the image, runs `steps`, and leaves in meta's flip and scale_factor what all
  // of that has done to it.
  absl::Status Prepare(Sample& sample, int64_t view, Random random,
                       const Dataset::Steps& steps) const;
  // Normalises and pads. A transform may have renamed the image, so this goes by kind.
  absl::Status Finish(Sample& sample) const;

 private:
  using Step = std::shared_ptr<const Transform>;  // Null does nothing.

  std::vector<Step> resizes_;
  std::vector<Step> flips_;
  std::vector<Step> finishers_;
};

}  // namespace framefeed::internal
