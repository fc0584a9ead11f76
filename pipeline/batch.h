#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framefeed/core/data/sample.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

// What a config's `collate` has made of a batch's samples.
struct Collated {
  Opaque result;
  int64_t bytes = 0;  // The memory that it holds, as far as that is known.
};

// Samples gathered by field. Its memory is the caller's for as long as a tensor is held.
struct Batch {
  int64_t size() const { return std::ssize(meta); }

  // Numbers, tensors and pictures, stacked along a new first axis. `index` is always there. Only
  // pictures go to the config's device.
  std::map<std::string, Tensor, std::less<>> tensors;
  // A value per sample for everything else: text, host objects, and as tensors, boxes, keypoints
  // and whatever has a row for each object.
  std::map<std::string, std::vector<Value>, std::less<>> lists;
  std::vector<Fields> meta;

  // These two are for batch transforms: how one sample lies in each tensor that holds pictures, and
  // how many classes the dataset names.
  std::map<std::string, PictureForm, std::less<>> pictures = {};
  int64_t class_count = 0;
  Context context = {};

  // With `collate`, this stands in for `tensors` and `lists`.
  std::optional<Collated> collated = {};
};

}  // namespace framefeed
