#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/kernels/renderer.h"
#include "framefeed/kernels/tone_map.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace framefeed::internal {

// Renders decoded frames with the fused kernel. What the kernel does not take (other pixel formats,
// a change of size) goes through swscale first. Not thread-safe.
class FrameConverter {
 public:
  // `file` must outlive it.
  FrameConverter(const VideoFile& file, bool tone_map) : file_(file), tone_map_(tone_map) {}

  // `targets` are those of one frame, and there is at least one. Each is told when it is filled.
  absl::Status Render(const AVFrame& frame, std::span<const FrameTarget> targets);

 private:
  struct Kept {
    PixelRecipe recipe;
    kernels::Renderer renderer;
  };

  absl::Status ConvertToRgb(AVFrame& frame);
  // Maps tones between the recipe's resize and its normalisation, so only output pixels cost time.
  void RenderMapped(const kernels::ImageFormat& format, const kernels::Planes& planes,
                    kernels::HdrSignal signal, const FrameTarget& target);
  kernels::Renderer& RendererFor(const kernels::ImageFormat& format, const PixelRecipe& recipe);

  const VideoFile& file_;
  bool tone_map_;
  Handle<SwsContext, sws_free_context> scaler_;
  FramePtr rgb_ = NewFrame();
  std::vector<float> mapped_;
  std::vector<Kept> renderers_;
};

// Nothing unless the kernel takes the frame as it is, were its AVPixelFormat `pixels`.
std::optional<kernels::ImageFormat> KernelFormat(const AVFrame& frame, int pixels);

// Nothing unless the frame is PQ or HLG.
std::optional<kernels::HdrSignal> HdrSignalOf(const AVFrame& frame);

// The same pixels without a container's crop: top, bottom, left and right.
FramePtr Cropped(const AVFrame& frame, const std::array<int, 4>& crop);

}  // namespace framefeed::internal
