#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/core/data/annotation.h"

// How the array or the file of a Map in Python becomes pixels. Nothing here needs the GIL.
namespace framefeed::python {

// Fails for int32 whose numbers a warp, which works in floats, would round.
absl::Status CheckMovesExactly(const Tensor& values);

// Finds the axes of an array from the size of the picture that it belongs to. `has_frames` is empty
// if the shape is to tell that too.
absl::StatusOr<Picture> MapPixelsOf(const Tensor& values, Masks::Kind kind, const Picture& picture,
                                    std::optional<bool> has_frames);

// Checks the number of channels, and makes floats of flow and of integers that cannot hold the
// fill.
absl::Status FitToKind(Masks& map);

}  // namespace framefeed::python
