#pragma once

#include "absl/status/status.h"
#include "framefeed/core/data/picture.h"

namespace framefeed::internal {

// Gives a picture this many channels, which all hold its grey version. It keeps its type and its
// depth. Nothing is computed before the picture is rendered. Fails unless it is grey or RGB.
absl::Status MakeGrey(Picture& picture, int channels);

}  // namespace framefeed::internal
