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

// Makes each view the source of a fresh recipe. `edit` counts frames through all views.
void Restage(Picture& picture, const StageEdit& edit = {});

// Defers operations on every frame. They join those that came just before. Requires uint8.
void Operate(Picture& picture, const FrameOperations& operations);

// The first clip, lengthened by the frames of the others. Requires that they differ in nothing but
// their length.
Picture JoinClips(std::span<const Picture> clips);

}  // namespace framefeed::internal
