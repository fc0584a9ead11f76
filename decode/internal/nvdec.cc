#include "framefeed/decode/internal/nvdec.h"

#include <algorithm>
#include <list>
#include <string>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/cuda_frames.h"
#include "framefeed/decode/internal/frame_converter.h"

namespace framefeed::internal {

namespace {

constexpr size_t kDecodersKept = 32;

using IdleDecoders = std::list<std::pair<std::string, IdleDecoder>>;

PerProcess<IdleDecoders>::Locked Idle() {
  static const auto* const idle = new PerProcess<IdleDecoders>;
  return idle->Lock();
}

// Everything that a decoder takes from the container, and keeps through a flush.
std::string KeyOf(const Gpu& gpu, const VideoFile& file) {
  const AVCodecParameters& codec = *file.stream.codec;
  std::string key;
  for (const int value : std::initializer_list<int>{
           gpu.device().index, codec.codec_id, codec.format, file.index.coded_size.height,
           file.index.coded_size.width, codec.height, codec.width, codec.color_space,
           codec.color_range, codec.color_trc, codec.color_primaries, codec.video_delay,
           file.index.x264_build}) {
    absl::StrAppend(&key, value, " ");
  }
  return key.append(codec.extradata, codec.extradata + codec.extradata_size);
}

// FFmpeg asks again without CUDA when NVDEC refuses. The session then opens a software decoder,
// which has threads and, for AV1, is another one altogether.
AVPixelFormat ChooseCuda(AVCodecContext* context, const AVPixelFormat* offered) {
  const AVPixelFormat planes = context->sw_pix_fmt;
  if (planes != AV_PIX_FMT_YUV420P && planes != AV_PIX_FMT_YUVJ420P &&
      planes != AV_PIX_FMT_YUV420P10)
    return AV_PIX_FMT_NONE;
  while (*offered != AV_PIX_FMT_NONE && *offered != AV_PIX_FMT_CUDA) ++offered;
  return *offered;
}

const AVHWFramesContext& FramesOf(const AVFrame& frame) {
  return *reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data);
}

}  // namespace

bool SuitsNvdec(const VideoFile& file) {
  const AVCodecID codec = file.stream.codec->codec_id;
  return (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9 ||
          codec == AV_CODEC_ID_AV1) &&
         file.index.method != VideoIndex::Method::kDecode && file.stream.crop[0] == 0 &&
         file.stream.crop[2] == 0;
}

absl::StatusOr<Decoder> OpenNvdec(Gpu& gpu, const VideoFile& file) {
  // FFmpeg would take the primary context only with other flags than PyTorch gives it.
  AVBufferRef* created = nullptr;
  const absl::Status status = gpu.driver().InContext([&] {
    const int error = av_hwdevice_ctx_create(&created, AV_HWDEVICE_TYPE_CUDA,
                                             absl::StrCat(gpu.device().index).c_str(), nullptr,
                                             AV_CUDA_USE_CURRENT_CONTEXT);
    return error >= 0 ? absl::OkStatus()
                      : absl::AbortedError("FFmpeg cannot use CUDA: " + ErrorText(error));
  });
  const Handle<AVBufferRef, av_buffer_unref> device(created);
  FF_RETURN_IF_ERROR(status);
  FF_ASSIGN_OR_RETURN(auto stream, gpu.BorrowStream());
  StreamOf(*reinterpret_cast<AVHWDeviceContext*>(device->data)) =
      static_cast<CUstream>(stream.get());
  // Closing frees the frames, which queued copies may still read. A failure shows in the next call.
  const auto finish = [&gpu, stream](void*) { gpu.driver().Finish(stream.get()).IgnoreError(); };
  const Decoder::Hardware hardware = {device.get(), ChooseCuda, {stream.get(), finish}};
  return Decoder::Open(*file.stream.codec, file.stream.time_base, /*threads=*/1,
                       file.index.x264_build, &hardware);
}

void KeepNvdec(Gpu& gpu, const VideoFile& file, IdleDecoder decoder) {
  decoder.decoder.Flush();
  IdleDecoders dropped;  // Closed outside the lock.
  const auto idle = Idle();
  idle->emplace_back(KeyOf(gpu, file), std::move(decoder));
  if (idle->size() > kDecodersKept) dropped.splice(dropped.end(), *idle, idle->begin());
}

std::optional<IdleDecoder> TakeNvdec(Gpu& gpu, const VideoFile& file) {
  const auto idle = Idle();
  const auto found = std::ranges::find(*idle, KeyOf(gpu, file), &IdleDecoders::value_type::first);
  if (found == idle->end()) return std::nullopt;
  IdleDecoder decoder = std::move(found->second);
  idle->erase(found);
  return decoder;
}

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

absl::Status StageNvdecFrame(const AVFrame& frame, const VideoFile& file,
                             std::span<const FrameTarget> targets, GpuStaging& staging) {
  FF_REQUIRE(FormatOnGpu(frame, file).has_value());
  kernels::Planes planes;
  for (int p = 0; p < 2; ++p)
    planes[p] = {reinterpret_cast<const std::byte*>(frame.data[p]), frame.linesize[p]};
  return staging.AddDecoded(*FormatOnGpu(frame, file), planes,
                            StreamOf(*FramesOf(frame).device_ctx), targets);
}

}  // namespace framefeed::internal
