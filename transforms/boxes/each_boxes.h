#pragma once

#include "framefeed/core/status.h"
#include "framefeed/transforms/base/annotations.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/geometry.h"

namespace framefeed::internal {

// Calls `visit` with each field of boxes and the size of its picture. A sample with a picture
// must have such a field, and each must still hold corners.
template <typename Visit>
absl::Status ForEachBoxes(Sample& sample, const Visit& visit) {
  bool found = false;
  for (auto& [key, value] : sample.fields) {
    auto* const boxes = std::get_if<Boxes>(&value);
    if (boxes == nullptr) continue;
    FF_RETURN_IF_ERROR(CheckAreCorners(*boxes));
    FF_ASSIGN_OR_RETURN(const Geometry geometry, Geometry::Of(sample, boxes->picture_key));
    FF_RETURN_IF_ERROR(visit(*boxes, std::get<Picture>(sample.fields.at(geometry.key())).size()));
    found = true;
  }
  return found || HasNoPicture(sample) ? absl::OkStatus()
                                       : InvalidArgument("the sample has no boxes");
}

}  // namespace framefeed::internal
