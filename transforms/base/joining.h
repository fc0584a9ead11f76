#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

// The frames of several clips, one after another. Nothing is decoded. Requires at least one
// picture, and a single one is returned as it is.
absl::StatusOr<Picture> JoinFrames(std::span<const Picture> pictures);

}  // namespace framefeed::internal
