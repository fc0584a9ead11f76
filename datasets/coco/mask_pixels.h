#pragma once

#include <vector>

#include "framefeed/core/data/picture.h"
#include "framefeed/kernels/mask_runs.h"

namespace framefeed::internal {

// Deferred uint8 (n, H, W) masks of 0 and 1. With several views, each takes an equal share of them.
Picture MaskPicture(std::vector<kernels::Runs> masks, Size size, int views = 1);

}  // namespace framefeed::internal
