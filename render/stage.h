#pragma once

#include <functional>
#include <span>

#include "framefeed/core/data/picture.h"
#include "framefeed/render/frame_operation.h"

// The edits that a recipe cannot express. Each makes a picture's views the inputs of a new source,
// a stage, which starts a fresh recipe. Nothing is computed before the picture is rendered.
namespace framefeed::internal {

// Changes one frame in place. It also gets the frame's number.
using StageEdit = std::function<absl::Status(const Tensor& pixels, int64_t frame)>;

// What type an edit gets its frames in. The picture keeps its own in any case.
enum class EditedAs {
  kOwnType,  // Which loses the fractions of levels.
  kAnyType,  // For an edit that only moves pixels: floats if there are fractions to keep.
  kFloats,   // In the picture's own units. They are clamped to its type's range afterwards.
};

// Makes each view the source of a fresh recipe. `edit` counts frames through all views.
void Restage(Picture& picture, const StageEdit& edit = {}, EditedAs as = EditedAs::kAnyType);

// Defers operations on every frame. They join those that came just before. Requires uint8 with
// one channel or three.
void Operate(Picture& picture, const FrameOperations& operations);

// The first clip, lengthened by the frames of the others. Requires that they differ in nothing but
// their length.
Picture JoinClips(std::span<const Picture> clips);

}  // namespace framefeed::internal
