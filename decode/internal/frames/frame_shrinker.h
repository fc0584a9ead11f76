#pragma once

#include <optional>

#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/kernels/renderer.h"

namespace framefeed::internal {

// The size that Resize would give for this short side. Nothing unless that is smaller, as for 0.
std::optional<Size> ShrunkSize(Size size, int short_side);

// Carries out the cache's `short_side`, with Resize's usual filter and before any colour
// conversion. Not thread-safe.
class FrameShrinker {
 public:
  explicit FrameShrinker(int short_side) : short_side_(short_side) {}

  // A frame that is small enough comes back as it is.
  absl::StatusOr<DecodedFrame> Shrink(DecodedFrame frame);

 private:
  // Every component at the new size, in the samples' own type.
  absl::StatusOr<Tensor> Resized(const DecodedFrame& frame, Size size);

  int short_side_;
  std::optional<kernels::Renderer> renderer_;
};

}  // namespace framefeed::internal
