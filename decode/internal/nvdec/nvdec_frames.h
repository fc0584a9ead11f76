#pragma once

#include <optional>

#include "framefeed/decode/internal/index/video_file.h"
#include "framefeed/kernels/gpu/gpu_staging.h"

// From FFmpeg's CUDA hardware frames to the kernel's input.

namespace framefeed::internal {

// Nothing unless it is a CUDA frame that the kernel can render as it is.
std::optional<kernels::GpuFormat> FormatOnGpu(const AVFrame& frame, const VideoFile& file);

// Requires a frame with such a format. With `tone_map`, the kernel maps an HDR frame to BT.709.
absl::Status StageNvdecFrame(const AVFrame& frame, const VideoFile& file, bool tone_map,
                             std::span<const FrameTarget> targets, GpuStaging& staging);

}  // namespace framefeed::internal
