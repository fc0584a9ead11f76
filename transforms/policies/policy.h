#pragma once

#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/render/frame_operation.h"
#include "framefeed/transforms/base/picture_transform.h"

namespace framefeed::internal {

// A policy's step changes colours, or warps by a map.
struct PolicyWarp {
  Matrix2x3 map;
  Filter filter;
};
using PolicyStep = std::variant<FrameOperation, PolicyWarp>;

// Draws the steps for a picture of some size.
using Policy = std::function<std::vector<PolicyStep>(Size, Random&)>;

// Applies a policy to uint8 pictures. Their boxes, masks and keypoints follow its warps.
class PolicyTransform : public PictureTransform {
 public:
  template <typename Options>
  PolicyTransform(const Options& options, Policy policy, const ChannelValues& fill)
      : PictureTransform(options), policy_(std::move(policy)), fill_(fill) {}

 private:
  absl::Status Edit(Sample& sample, const std::string& key, Picture& picture,
                    Random random) const final;

  Policy policy_;
  ChannelValues fill_;
};

inline double WithRandomSign(double amount, Random& random) {
  return random.Real() < 0.5 ? -amount : amount;
}

}  // namespace framefeed::internal
