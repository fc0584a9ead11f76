#pragma once

#include <functional>
#include <span>

#include "absl/status/statusor.h"
#include "framefeed/core/data/picture.h"

// Pictures over pixels in memory, and the edits that a recipe may not be able to express.
namespace framefeed {

// Shares the tensor, which must be uint8, uint16, int16, int32 or float32. Its axes are those of
// `layout`, without T unless `is_clip`, after an optional axis of views.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels, Layout layout, bool is_clip);
// In the layout that its type usually has: uint8 with the channels last, float32 with them first.
// Unless that gives one channel or three, the shape must tell where they are.
absl::StatusOr<Picture> PictureOf(const Tensor& pixels);

// Decodes a picture now and returns its pixels, which the picture shows from then on. Writing to
// them is how a transform that needs all frames at once does its work.
absl::StatusOr<Tensor> Materialize(Picture& picture);

// Changes one frame in place. `pixels` is (H, W, C) if the picture's layout was kTHWC, and
// otherwise (C, H, W). `position` counts frames through all views. Frames come in any order, on any
// thread.
using FrameEdit = std::function<absl::Status(const Tensor& pixels, int64_t position)>;

// Defers `edit` until the picture is rendered. It then runs on each frame while that is in cache,
// and the picture still shares its decode with others. It gets the picture's own type, so levels
// lose their fractions.
void EditFrames(Picture& picture, const FrameEdit& edit);

// These two are deferred also where they do not fold.
absl::Status ResizePicture(Picture& picture, Size size, Filter filter);

// Puts the picture at (top, left) of a larger canvas. More than three channels need one fill.
absl::Status PadPicture(Picture& picture, Size canvas, int top, int left,
                        const ChannelValues& fill);

namespace internal {

// Fails if the picture has more than three channels, and the values differ.
absl::Status CheckFill(const Picture& picture, const ChannelValues& fill);

// Picture::Standardize, unless a list has neither one value nor one for each channel.
absl::Status StandardizeEach(std::span<const double> mean, std::span<const double> deviation,
                             Picture& picture);

}  // namespace internal
}  // namespace framefeed
