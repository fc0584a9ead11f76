#pragma once

#include <string_view>

#include "framefeed/core/data/sample.h"
#include "framefeed/core/random.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::test {

// A `video` whose pixel at (t, y, x) is (y, x, t), so that results show where they came from.
Sample CoordinateClip(int frames, int height, int width);
// Its first frame, as `image`.
Sample CoordinateImage(int height, int width);

absl::StatusOr<Sample> Transformed(std::string_view yaml, Sample sample, uint64_t seed = 0);
Tensor Pixels(const Sample& sample, const std::string& key = "video");
Tensor PixelsAfter(std::string_view yaml, Sample sample, uint64_t seed = 0);

// The first two channels at (y, x) of a uint8 image or of a clip's first frame.
std::pair<int, int> OriginOf(const Tensor& clip, int64_t y, int64_t x);

}  // namespace framefeed::test
