#include "framefeed/transforms/policies/policy.h"

#include "framefeed/render/stage.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/geometry.h"

namespace framefeed::internal {

absl::Status PolicyTransform::Edit(Sample& sample, const std::string& key, Picture& picture,
                                   Random random) const {
  FF_RETURN_IF_ERROR(CheckIsInLevels(picture));
  Geometry geometry(sample, key, picture);
  for (const PolicyStep& step : policy_(geometry.size(), random)) {
    if (const auto* warp = std::get_if<PolicyWarp>(&step)) {
      FF_RETURN_IF_ERROR(geometry.Warp(warp->map, warp->filter, fill_));
    } else {
      Operate(picture, {std::get<FrameOperation>(step)});
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
