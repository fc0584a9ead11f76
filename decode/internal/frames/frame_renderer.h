#pragma once

#include <vector>

#include "framefeed/decode/internal/frames/decoded_frame.h"
#include "framefeed/kernels/renderer.h"

namespace framefeed::internal {

// A rectangle of the stored picture that holds all that the targets read. It may be empty.
Rect PixelsReadBy(const kernels::ImageFormat& format, PixelSource::Targets targets);

// Renders frames into their targets, and keeps each recipe's weight tables for the next frame. Not
// thread-safe.
class FrameRenderer {
 public:
  explicit FrameRenderer(bool tone_map = false) : tone_map_(tone_map) {}

  // Each target is told when it is filled.
  absl::Status Render(const DecodedFrame& frame, PixelSource::Targets targets);

 private:
  struct Kept {
    PixelRecipe recipe;
    kernels::Renderer renderer;
  };

  // Maps tones between the recipe's resize and its normalisation, so only output pixels cost time.
  void RenderMapped(const kernels::ImageFormat& format, const kernels::Planes& planes,
                    kernels::HdrSignal signal, const FrameTarget& target);
  kernels::Renderer& RendererFor(const kernels::ImageFormat& format, const PixelRecipe& recipe);

  bool tone_map_;
  std::vector<float> mapped_;
  std::vector<Kept> renderers_;
};

}  // namespace framefeed::internal
