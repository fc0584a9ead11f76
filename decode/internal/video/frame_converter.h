#pragma once

#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/frames/frame_renderer.h"
#include "framefeed/decode/internal/frames/frame_shrinker.h"
#include "framefeed/decode/internal/index/video_file.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace framefeed::internal {

// Renders decoded frames with the fused kernel. What the kernel does not take (other pixel formats,
// a change of size) goes through swscale first. Not thread-safe.
class FrameConverter {
 public:
  // `file` must outlive it.
  FrameConverter(const VideoFile& file, bool tone_map, int short_side = 0)
      : file_(file), shrinker_(short_side), renderer_(tone_map) {}

  // `targets` are those of one frame, and there is at least one. Each is told when it is filled.
  absl::Status Render(const AVFrame& frame, std::span<const FrameTarget> targets);
  // The result is valid while `frame` is, and until the next call.
  absl::StatusOr<DecodedFrame> Convert(const AVFrame& frame, int64_t number);

 private:
  absl::Status ConvertToRgb(AVFrame& frame);

  const VideoFile& file_;
  Handle<SwsContext, sws_free_context> scaler_;
  FramePtr rgb_ = NewFrame();
  FrameShrinker shrinker_;
  FrameRenderer renderer_;
};

// Nothing unless the kernel takes the frame as it is, were its AVPixelFormat `pixels`.
std::optional<kernels::ImageFormat> KernelFormat(const AVFrame& frame, int pixels);

// Nothing unless the frame is PQ or HLG.
std::optional<kernels::HdrSignal> HdrSignalOf(const AVFrame& frame);

// The same pixels without a container's crop: top, bottom, left and right.
FramePtr Cropped(const AVFrame& frame, const std::array<int, 4>& crop);

}  // namespace framefeed::internal
