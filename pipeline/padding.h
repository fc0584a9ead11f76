#pragma once

#include <map>
#include <string>

#include "absl/status/status.h"
#include "framefeed/core/data/sample.h"

namespace framefeed::internal {

// By field, the size that a batch's pictures are padded to.
using Canvases = std::map<std::string, Size>;

// The smallest size that holds both.
Size Covering(Size a, Size b);

// A picture, or masks that a batch stacks; otherwise null.
Picture* StackedPicture(Value& value);

// What pads a field: the masks' own value, and zero for a picture.
float FillOf(const Value& value);

// Makes the canvases large enough for a sample.
void Cover(Sample& sample, Canvases& canvases);

// Pads below and to the right, and records each picture's size before. One that is larger than its
// canvas keeps its size.
absl::Status PadSample(const Canvases& canvases, Sample& sample);

// The same for pixels that are rendered already. `padded` has room for `form` at the canvas's size.
void PadPixels(const Tensor& pixels, const PictureForm& form, Size canvas, float fill,
               const Tensor& padded);

}  // namespace framefeed::internal
