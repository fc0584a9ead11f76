#pragma once

#include "absl/status/status.h"
#include "framefeed/core/data/picture.h"

namespace framefeed {

// How a picture is continued from its own pixels.
enum class Border {
  kEdge,       // aaa|abcd
  kReflect,    // dcb|abcd
  kSymmetric,  // cba|abcd
};

namespace internal {

// Puts the picture at (top, left) of a larger canvas, and fills the rest from its own pixels.
absl::Status ExtendPicture(Picture& picture, Size canvas, int top, int left, Border border);

}  // namespace internal
}  // namespace framefeed
