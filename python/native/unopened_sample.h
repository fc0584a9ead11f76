#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "framefeed/datasets/open_frames.h"
#include "framefeed/python/native/annotation_spec.h"
#include "framefeed/python/native/opened_picture.h"
#include "framefeed/python/native/values.h"

namespace framefeed::python {

using Opening = internal::OpenedFrames::Options;

// How a component opens the files that its Python code names.
Opening OpeningWith(const Resources& resources);

// What a Clip or an Image stands for. It is opened without the GIL.
struct Described {
  std::function<absl::StatusOr<OpenedPicture>(const Opening&, const ClipDraw&)> open;
};

// A sample from Python, some of whose fields are only described.
struct UnopenedSample {
  // Call it without the GIL. `given` is what a step was given, and null for a dataset's sample.
  absl::StatusOr<Sample> Open(const Opening& opening, const ClipDraw& draw, const Fields* given) &&;

  Sample sample;
  std::map<std::string, Described> pictures;
  Unresolved annotations;
};

// Arrays are copied, and what is neither one, a number nor text passes through as it is.
Value FromObject(nb::handle object);
// An array, or a sequence that is flattened over `depth` levels. Nothing for any other object.
std::optional<RowValues> RowValuesOf(nb::handle object, size_t depth = 1);
// Whether it is a Clip, Image, Boxes, Masks, Map, Keypoints or Rows.
bool IsDescription(nb::handle object);
void AddField(const std::string& key, nb::handle object, UnopenedSample& unopened);
// Call it once `unopened` has all of `fields`. It reads those that annotations may take as their
// rows, among the usual keys only those that `old` lacks.
void NoteRows(const nb::dict& fields, const Fields& old, UnopenedSample& unopened);
// For meta, whose objects always come back to Python as they are.
Value FromMeta(nb::handle object);
Fields MetaOf(nb::handle object);

// Arrays under the keys `image` and `video` become pictures, which with `strictly` they must. If
// there is any picture, plain `boxes`, `masks` and `keypoints` are taken as if they were wrapped.
UnopenedSample UnopenedSampleOf(const nb::dict& fields, bool strictly);

// Copies nothing: every field but text and picture handles passes through as it is.
Sample FromDictUntouched(const nb::dict& fields);

}  // namespace framefeed::python
