#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "framefeed/python/native/values.h"

namespace framefeed::python {

// What a Clip, Image, Boxes, Masks or Keypoints stands for. It is opened without the GIL.
struct Described {
  // Each stage gets the sample's fields with those of the stages before it.
  enum class Stage { kPictures, kMasksAndPoints, kBoxes };

  Stage stage;
  std::function<absl::StatusOr<Value>(const Fields&)> open;
};

// A sample from Python, some of whose fields are only described.
struct Draft {
  // Call it without the GIL.
  absl::StatusOr<Sample> Open() &&;

  Sample sample;
  std::map<std::string, Described> described;
  // Arrays under the keys `image` and `video` may become pictures. With kStrictly they must, and
  // `boxes`, `masks` and `keypoints` then follow them.
  enum class Naming { kIgnored, kWherePossible, kStrictly } naming = Naming::kIgnored;
};

// Which objects become tensors, and so are stacked in a batch.
enum class Stacking {
  kFourTypes,  // NumPy's uint8, int64, float32 and float64, as registered transforms have it.
  kAllArrays,
};

// Arrays are copied, and what is neither one, a number nor text passes through as it is.
Value FromObject(nb::handle object, Stacking stacking);
// Whether it is a Clip, Image, Boxes, Masks or Keypoints.
bool IsDescription(nb::handle object);
void AddField(const std::string& key, nb::handle object, Stacking stacking, Draft& draft);
// For meta, whose objects always come back to Python as they are.
Value FromMeta(nb::handle object);
Fields MetaOf(nb::handle object);

Draft DraftOf(const nb::dict& fields, Stacking stacking);

// Copies nothing: every field but text and picture handles passes through as it is.
Sample FromDictUntouched(const nb::dict& fields);

// `like` with other corners.
absl::StatusOr<Boxes> BoxesOf(const Tensor& corners, Boxes like);
// Those of `labels`, `masks` and `keypoints` that have a row for each box.
std::vector<std::string> UsualRowsOf(const Boxes& boxes, const Fields& fields);

}  // namespace framefeed::python
