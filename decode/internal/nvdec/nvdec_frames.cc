#include "framefeed/decode/internal/nvdec/nvdec_frames.h"

#include "framefeed/core/precondition.h"
#include "framefeed/decode/internal/nvdec/cuda_frames.h"
#include "framefeed/decode/internal/video/frame_converter.h"

namespace framefeed::internal {

namespace {

const AVHWFramesContext& FramesOf(const AVFrame& frame) {
  return *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
}

}  // namespace

std::optional<kernels::GpuFormat> FormatOnGpu(const AVFrame& frame, const VideoFile& file) {
  // FFmpeg crops hardware frames only below and to the right, so any other crop shows in the size.
  if (frame.format != AV_PIX_FMT_CUDA || Size{frame.height, frame.width} != file.index.coded_size)
    return std::nullopt;
  const bool deep = FramesOf(frame).sw_format == AV_PIX_FMT_P010;
  if (!deep && FramesOf(frame).sw_format != AV_PIX_FMT_NV12) return std::nullopt;
  std::optional<kernels::ImageFormat> format =
      KernelFormat(frame, deep ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P);
  if (!format) return std::nullopt;
  format->size = file.visible_size;
  format->orientation = file.stream.orientation;
  // P010 keeps its ten bits at the top of sixteen.
  for (ChannelValues& gains : format->color.gain) {
    for (float& gain : gains) gain /= deep ? 64 : 1;
  }
  return kernels::GpuFormat{*format, /*paired_chroma=*/true};
}

absl::Status StageNvdecFrame(const AVFrame& frame, const VideoFile& file, bool tone_map,
                             std::span<const FrameTarget> targets, GpuStaging& staging) {
  std::optional<kernels::GpuFormat> format = FormatOnGpu(frame, file);
  FF_REQUIRE(format.has_value());
  if (tone_map) format->hdr = HdrSignalOf(frame);
  kernels::Planes planes;
  for (int p = 0; p < 2; ++p)
    planes[p] = {reinterpret_cast<const std::byte*>(frame.data[p]), frame.linesize[p]};
  return staging.AddDecoded(*format, planes, StreamOf(*FramesOf(frame).device_ctx), targets);
}

}  // namespace framefeed::internal
