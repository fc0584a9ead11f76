#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/sample.h"
#include "framefeed/core/resources.h"
#include "framefeed/python/native/rle_masks.h"
#include "framefeed/python/native/sampled_frames.h"

// Gives annotations from Python their picture, their group and their axes. This is the only place
// that infers any of those from keys and shapes. Nothing here needs the GIL.
namespace framefeed::python {

// An array, or a nested list of the host language.
struct RowValues {
  std::variant<Tensor, Rows::Items> values;
  // Of a list, the lengths of the levels that were flattened.
  Shape shape;
};

// What a Boxes, Masks, Map, Keypoints or Rows in Python says. What it leaves out is inferred.
struct AnnotationSpec {
  enum class Kind { kBoxes, kMasks, kKeypoints, kRows, kMap };

  Kind kind = Kind::kRows;
  RowValues content;
  std::string picture = {};
  std::optional<std::vector<std::string>> axes = {};
  std::optional<std::vector<std::string>> rows = {};  // The fields that share its objects.
  float fill = 0;
  bool holds_classes = false;
  std::vector<int> mirrored = {};
  // For Masks of RLEs. The content then has only the shape of the lists that they came in.
  std::optional<std::vector<std::optional<Rle>>> rles = {};
  // The rest are for a Map. One that is a file has no content, and gets `pixels` from `open`.
  Masks::Kind map_kind = Masks::Kind::kValues;
  std::optional<bool> interpolates = {};
  std::function<absl::StatusOr<Picture>(const Resources&)> open = {};
  std::optional<Picture> pixels = {};
};

// What a sample from Python has beside the fields that are complete.
struct Unresolved {
  std::map<std::string, AnnotationSpec> specs;
  // The plain fields that may turn out to have a row for each object.
  std::map<std::string, RowValues> plain_rows;
  // By their keys, the clips whose annotations are given for the whole video.
  std::map<std::string, SampledFrames> sampled;
};

// These fields, and `masks` and `keypoints` with an axis of objects, have a row for each object of
// a sample, unless an annotation's `rows` names others.
inline constexpr const char* kUsualRows[] = {"labels", "track_ids", "area", "iscrowd"};

// Adds the annotations to `fields`, which must have all their pictures. Fails where a meaning is in
// doubt, and if annotations disagree on their frames or their objects.
absl::Status Resolve(const Unresolved& unresolved, Fields& fields);

// An annotation like `old` with the content that a Python step gave it. Masks and keypoints in a
// form that no transform takes, such as int64 for a loss, become rows that pin their picture.
absl::StatusOr<Value> Refilled(const Value& old, const RowValues& content);

}  // namespace framefeed::python
