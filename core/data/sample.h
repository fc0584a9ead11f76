#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <variant>

#include "framefeed/core/data/annotation.h"
#include "framefeed/core/data/context.h"
#include "framefeed/core/data/picture.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed {

using Value = std::variant<int64_t, double, std::string, Tensor, Picture, Boxes, Masks, Opaque,
                           Keypoints, Rows>;
using Fields = std::map<std::string, Value, std::less<>>;

// One item on its way from a dataset through the transforms.
struct Sample {
  Fields fields;  // Numbers, tensors and pictures are stacked in a batch; the rest become lists.
  Fields meta;    // Never stacked.
  Context context = {};
  // What the dataset wants done after the config's transforms, such as normalising. It may be null.
  std::function<absl::Status(Sample&)> final_step = nullptr;
  // The keys that AddGeneratedField has added, which tells them from a user's fields.
  std::set<std::string> generated_keys = {};
  // By a picture's key, how many of its pixels in a row count as one in a Geometry. That is 1 for
  // the pictures that are not listed.
  std::map<std::string, int> picture_scales = {};
};

// The annotation's picture, group and axes. Null for a value that is no annotation.
inline const Annotation* AnnotationOf(const Value& value) {
  if (const auto* boxes = std::get_if<Boxes>(&value)) return boxes;
  if (const auto* masks = std::get_if<Masks>(&value)) return masks;
  if (const auto* keypoints = std::get_if<Keypoints>(&value)) return keypoints;
  return std::get_if<Rows>(&value);
}
inline Annotation* AnnotationOf(Value& value) {
  return const_cast<Annotation*>(AnnotationOf(std::as_const(value)));
}

// A tensor, or the one that keypoints or rows hold. Null for any other value.
inline const Tensor* TensorIn(const Value& value) {
  if (const auto* keypoints = std::get_if<Keypoints>(&value)) return &keypoints->points;
  if (const auto* rows = std::get_if<Rows>(&value)) return std::get_if<Tensor>(&rows->values);
  return std::get_if<Tensor>(&value);
}
inline Tensor* TensorIn(Value& value) {
  return const_cast<Tensor*>(TensorIn(std::as_const(value)));
}

}  // namespace framefeed
