#pragma once

#include <optional>

#include "framefeed/decode/internal/decoder.h"
#include "framefeed/decode/internal/video_file.h"
#include "framefeed/kernels/gpu/gpu_staging.h"

// NVDEC through FFmpeg's CUDA hardware frames. FFmpeg loads the driver's libraries itself.

namespace framefeed::internal {

// H.264, HEVC, VP9 or AV1, under an index that needs no hashes of the frames.
bool SuitsNvdec(const VideoFile& file);

// With a stream of its own. It fails at its first packet if NVDEC lacks the profile or size.
absl::StatusOr<Decoder> OpenNvdec(Gpu& gpu, const VideoFile& file);

// Setting NVDEC up takes longer than decoding a clip, so decoders wait for the next video with the
// same headers.
struct IdleDecoder {
  Decoder decoder;
  bool saw_headers = false;  // In packets.
};
void KeepNvdec(Gpu& gpu, const VideoFile& file, IdleDecoder idle);
std::optional<IdleDecoder> TakeNvdec(Gpu& gpu, const VideoFile& file);

// Nothing unless it is a CUDA frame that the kernel can render as it is.
std::optional<kernels::GpuFormat> FormatOnGpu(const AVFrame& frame, const VideoFile& file);

// Requires a frame with such a format.
absl::Status StageNvdecFrame(const AVFrame& frame, const VideoFile& file,
                             std::span<const FrameTarget> targets, GpuStaging& staging);

}  // namespace framefeed::internal
