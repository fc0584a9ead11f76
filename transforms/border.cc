#include "framefeed/transforms/border.h"

#include <algorithm>
#include <cstring>

#include "framefeed/core/status.h"
#include "framefeed/transforms/picture_edits.h"

namespace framefeed::internal {

namespace {

// The place inside `length` that a place outside it shows.
int64_t Inside(int64_t place, int64_t length, Border border) {
  if (border == Border::kEdge || length == 1) return std::clamp<int64_t>(place, 0, length - 1);
  const int64_t repeated = border == Border::kSymmetric ? 1 : 0;
  const int64_t period = 2 * (length - 1 + repeated);
  place = (place % period + period) % period;
  return place < length ? place : period - place - repeated;
}

}  // namespace

absl::Status ExtendPicture(Picture& picture, Size canvas, int top, int left, Border border) {
  const Size size = picture.size();
  if (canvas == size) return absl::OkStatus();
  FF_RETURN_IF_ERROR(PadPicture(picture, canvas, top, left, {}));
  FF_ASSIGN_OR_RETURN(const Tensor pixels, Materialize(picture));
  const int64_t pixel = int64_t{ElementSize(pixels.dtype())} *
                        (picture.layout() == Layout::kTHWC ? picture.channels() : 1);
  const int64_t stride = pixel * canvas.width;
  for (std::byte* plane = pixels.data(); plane < pixels.data() + pixels.bytes();
       plane += stride * canvas.height) {
    for (int x = 0; x < canvas.width; ++x) {
      const int64_t from = left + Inside(x - left, size.width, border);
      for (int y = top; from != x && y < top + size.height; ++y) {
        std::memcpy(plane + y * stride + x * pixel, plane + y * stride + from * pixel, pixel);
      }
    }
    for (int y = 0; y < canvas.height; ++y) {
      const int64_t from = top + Inside(y - top, size.height, border);
      if (from != y) std::memcpy(plane + y * stride, plane + from * stride, stride);
    }
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
