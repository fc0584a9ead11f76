#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "framefeed/core/data/box_format.h"
#include "framefeed/core/data/context.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

// Boxes that move with a picture.
struct Boxes {
  std::string picture_key;
  std::vector<std::array<float, 4>> corners;  // x1, y1, x2, y2, half-open.
  // Tensors and masks with a row per box, such as labels. A dropped box takes its rows along.
  std::vector<std::string> per_box_keys;
  // In any but the default, `corners` holds that format's numbers, and the boxes cannot be moved.
  BoxFormat format = {};
};

// Label maps that move with a picture and are resized with the nearest filter.
struct Masks {
  std::string picture_key;
  Picture pixels;  // One channel; a frame per instance or per time step.
  Filter filter = Filter::kNearest;
  bool stacked = false;  // A batch holds them as one tensor instead of one per sample.
  uint8_t fill = 0;      // What padding gets, such as a value that the loss ignores.
};

// Points that move with a picture: float32 (..., k, 2) of x and y, or (..., k, 3) with a
// visibility. A crop sets all three numbers of a point that it cuts off to 0.
struct Keypoints : Tensor {
  std::string picture_key;
  // For each of the k points, the one whose place it takes in a mirror image. Empty if none swap.
  // A point whose partner is unknown has -1, and cannot be mirrored.
  std::vector<int> mirrored;
};

// An object of the host language, passed through untouched.
struct Opaque {
  std::shared_ptr<void> object;
  // What transforms can read of it, if it is a path, a number or a list of either.
  std::vector<std::string> texts = {};
  std::vector<double> numbers = {};
};

using Value =
    std::variant<int64_t, double, std::string, Tensor, Picture, Boxes, Masks, Opaque, Keypoints>;
using Fields = std::map<std::string, Value, std::less<>>;

// One item on its way from a dataset through the transforms.
struct Sample {
  Fields fields;  // Numbers, tensors and pictures are stacked in a batch; the rest become lists.
  Fields meta;    // Never stacked.
  Context context = {};
  // What the dataset wants done after the config's transforms, such as normalising. It may be null.
  std::function<absl::Status(Sample&)> final_step = nullptr;
};

}  // namespace framefeed
