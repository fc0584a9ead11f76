#include "framefeed/transforms/base/border.h"

#include <algorithm>
#include <cstring>

#include "framefeed/core/status.h"
#include "framefeed/kernels/level_planes.h"
#include "framefeed/render/stage.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {

// The place inside `length` that a place outside it shows.
int64_t Inside(int64_t place, int64_t length, Border border) {
  if (border == Border::kEdge) return std::clamp<int64_t>(place, 0, length - 1);
  return kernels::Mirrored(place, length, /*repeats_edge=*/border == Border::kSymmetric);
}

// Fills what lies around `inner` in one plane, whose pixels have `pixel` bytes each.
void FillBorder(std::byte* plane, int64_t pixel, Size canvas, const Rect& inner, Border border) {
  const int64_t stride = pixel * canvas.width;
  for (int x = 0; x < canvas.width; ++x) {
    const int64_t from = inner.left + Inside(x - inner.left, inner.width, border);
    for (int y = inner.top; from != x && y < inner.top + inner.height; ++y)
      std::memcpy(plane + y * stride + x * pixel, plane + y * stride + from * pixel, pixel);
  }
  for (int y = 0; y < canvas.height; ++y) {
    const int64_t from = inner.top + Inside(y - inner.top, inner.height, border);
    if (from != y) std::memcpy(plane + y * stride, plane + from * stride, stride);
  }
}

}  // namespace

absl::Status ExtendPicture(Picture& picture, Size canvas, int top, int left, Border border) {
  if (canvas == picture.size()) return absl::OkStatus();
  const Rect inner = {top, left, picture.size().height, picture.size().width};
  FF_RETURN_IF_ERROR(PadPicture(picture, canvas, top, left, {}));
  const int interleaved = picture.layout() == Layout::kTHWC ? picture.channels() : 1;
  Restage(picture, [=](const Tensor& pixels, int64_t) {
    const int64_t pixel = int64_t{ElementSize(pixels.dtype())} * interleaved;
    const int64_t plane_bytes = pixel * canvas.height * canvas.width;
    for (int64_t start = 0; start < pixels.bytes(); start += plane_bytes)
      FillBorder(pixels.data() + start, pixel, canvas, inner, border);
    return absl::OkStatus();
  });
  return absl::OkStatus();
}

}  // namespace framefeed::internal
