#pragma once

#include <memory>
#include <optional>
#include <vector>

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

  // Scales and flips the image. The sample's final step normalises and pads it, and leaves in
  // meta's flip and scale_factor what all the transforms together have done to it.
  absl::Status Apply(Sample& sample, int64_t view, Random random) const;

 private:
  using Step = std::shared_ptr<const Transform>;  // Null does nothing.

  std::vector<Step> resizes_;
  std::vector<Step> flips_;
  std::vector<Step> finishers_;
};

}  // namespace framefeed::internal
