#pragma once

#include "absl/status/status.h"
#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

// Gives a picture this many channels, which all hold its grey version. Nothing is computed before
// the picture is rendered. Fails unless it is grey, or RGB in uint8 or float32.
absl::Status MakeGrey(Picture& picture, int channels);

}  // namespace framefeed::internal
