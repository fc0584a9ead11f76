#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/datasets/yolo/split_labels.h"

// A row does not say what its numbers mean, and some other meanings give rows that are valid too.
// These checks tell them by looking at all of a split. Errors name `data`.
namespace framefeed::internal {

// Refuses boxes that are plainly two corners, or a corner and a size.
absl::Status CheckThatBoxesHaveCentres(std::span<const YoloSample> samples,
                                       const std::string& data);

// Refuses polygons that are plainly a box and the keypoints inside it.
absl::Status CheckThatPolygonsAreNoPoses(std::span<const YoloSample> samples,
                                         const std::string& data);

}  // namespace framefeed::internal
