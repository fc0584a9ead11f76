#pragma once

#include <string_view>
#include <vector>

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

// An `image` of one row, with each of these levels in all three channels.
Sample GreyRow(const std::vector<uint8_t>& levels);
// An `image` of one pixel.
Sample OnePixel(uint8_t red, uint8_t green, uint8_t blue);
// One channel of the uint8 `image` that a transform leaves.
std::vector<int> LevelsAfter(std::string_view yaml, Sample sample, uint64_t seed = 0,
                             int channel = 0);

// A CoordinateImage with these `boxes`, and `labels` that count them from 0.
Sample ImageWithBoxes(Size size, std::vector<BoxFormat::Box> boxes);
// What an annotation states that has a row for each member of a picture's group "objects".
inline Annotation ObjectsOf(const std::string& picture) {
  return {picture, "objects", {.objects = true}};
}
std::vector<BoxFormat::Box> BoxesIn(const Sample& sample);
std::vector<int64_t> LabelsIn(const Sample& sample);
Size SizeIn(const Sample& sample);

}  // namespace framefeed::test
