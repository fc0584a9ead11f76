#pragma once

#include <vector>

#include "framefeed/core/data/picture.h"

namespace framefeed::command {

// Some of a picture's frames as a person can see them: small, and with normalisation undone.
struct ShownFrames {
  static absl::StatusOr<ShownFrames> Of(Picture picture);

  Tensor pixels;               // uint8 (views, times, H, W, 3).
  std::vector<int64_t> times;  // Positions in the clip, spread evenly.
  Size size;
};

// A picture with the pixels that a batch transform has left it, to be shown in its true colours.
absl::StatusOr<Picture> WithPixels(const Picture& picture, const Tensor& pixels);

}  // namespace framefeed::command
