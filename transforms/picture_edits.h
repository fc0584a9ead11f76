#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

// Pictures over pixels in memory, and the edits that a recipe may not be able to express.
namespace framefeed {

// Shares the tensor, which must be uint8 or float32 with 1 or 3 channels. Its axes are those of
// `layout`, without T unless `is_clip`, after an optional axis of views.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels, Layout layout, bool is_clip);
// In the layout that its type usually has: uint8 with the channels last, float32 with them first.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels);

// Decodes a picture now and returns its pixels, which the picture shows from then on. Writing to
// them is how a transform that needs all frames at once does its work.
absl::StatusOr<Tensor> Materialize(Picture& picture);

// Changes one frame in place. `pixels` is (H, W, C) if the picture's layout was kTHWC, and
// otherwise (C, H, W). `position` counts frames through all views. Frames come in any order, on any
// thread.
using FrameEdit = std::function<absl::Status(const Tensor& pixels, int64_t position)>;

// Defers `edit` until the picture is rendered. It then runs on each frame while that is in cache,
// and the picture still shares its decode with others.
void EditFrames(Picture& picture, const FrameEdit& edit);

// These two are deferred also where they do not fold.
absl::Status ResizePicture(Picture& picture, Size size, Filter filter);

// Puts the picture at (top, left) of a larger canvas.
absl::Status PadPicture(Picture& picture, Size canvas, int top, int left,
                        const ChannelValues& fill);

}  // namespace framefeed
