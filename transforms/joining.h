#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// One field of several samples, one after another: the frames of pictures and masks, or the rows of
// boxes, keypoints and tensors. Nothing is decoded. Requires at least one sample.
absl::StatusOr<Value> JoinField(const std::string& key, std::span<const Sample> samples);

}  // namespace framefeed::internal
