#pragma once

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

// Pictures over pixels in memory, and the edits that may have to render a picture first.
namespace framefeed {

// Shares the tensor, which must be uint8 or float32 with 1 or 3 channels. Its axes are those of
// `layout`, without T unless `is_clip`, after an optional axis of views.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels, Layout layout, bool is_clip);
// In the layout that its type usually has: uint8 with the channels last, float32 with them first.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels);

// Decodes a picture now and returns its pixels, which the picture shows from then on. Writing to
// them is how a transform that cannot be deferred does its work.
absl::StatusOr<Tensor> Materialize(Picture& picture);

absl::Status ResizePicture(Picture& picture, Size size, Filter filter);

// Puts the picture at (top, left) of a larger canvas.
absl::Status PadPicture(Picture& picture, Size canvas, int top, int left,
                        const ChannelValues& fill);

}  // namespace framefeed
