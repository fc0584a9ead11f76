#include "framefeed/decode/internal/nvdec/nvdec_decoder.h"

#include <algorithm>
#include <utility>

#include "framefeed/decode/internal/nvdec/cuda_frames.h"

namespace framefeed::internal {
namespace {

// Mapping a frame waits until it is decoded, and FFmpeg maps each as it comes out. With frame
// threads it comes out two packets later, so that NVDEC has the next picture to work on meanwhile.
// The threads only parse headers. FFmpeg's AV1 decoder has none.
constexpr int kFrameThreads = 3;

// Whatever its size, a decoder also holds bitstream buffers and a place among the GPU's sessions.
constexpr int64_t kLeastDeviceBytes = 64 << 20;

std::optional<NvdecCodec> NvdecCodecOf(AVCodecID codec) {
  switch (codec) {
    case AV_CODEC_ID_H264:
      return NvdecCodec::kH264;
    case AV_CODEC_ID_HEVC:
      return NvdecCodec::kHevc;
    case AV_CODEC_ID_VP9:
      return NvdecCodec::kVp9;
    case AV_CODEC_ID_AV1:
      return NvdecCodec::kAv1;
    default:
      return std::nullopt;
  }
}

std::string Describe(Size size) { return absl::StrCat(size.width, "x", size.height); }

}  // namespace

std::string WhyNotOnNvdec(Gpu& gpu, AVCodecID codec, int bits, std::optional<Size> coded) {
  const char* const name = avcodec_get_name(codec);
  const std::optional<NvdecCodec> known = NvdecCodecOf(codec);
  if (!known) return absl::StrCat("NVDEC is used for h264, hevc, vp9 and av1, and this is ", name);
  const absl::StatusOr<NvdecLimits> limits = gpu.driver().LimitsOf(*known, bits);
  if (!limits.ok()) return std::string(limits.status().message());
  if (!limits->supported)
    return absl::StrCat("this GPU does not decode ", name, bits > 8 ? " with 10 bits" : "");
  if (!coded || limits->Admits(*coded)) return "";
  return absl::StrCat("this GPU decodes ", name, " only from ", Describe(limits->least), " to ",
                      Describe(limits->most));
}

int EnginesFor(Gpu& gpu, AVCodecID codec) {
  const std::optional<NvdecCodec> known = NvdecCodecOf(codec);
  return known ? gpu.driver().LimitsOf(*known, 8).value_or(NvdecLimits()).engines : 1;
}

absl::StatusOr<std::shared_ptr<NvdecDecoder>> NvdecDecoder::Open(Gpu& gpu, const VideoFile& file,
                                                                 Room room) {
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
  FF_ASSIGN_OR_RETURN(const auto stream, gpu.BorrowStream());
  StreamOf(*reinterpret_cast<AVHWDeviceContext*>(device->data)) =
      static_cast<CUstream>(stream.get());

  const std::shared_ptr<NvdecDecoder> nvdec(new NvdecDecoder(gpu, stream));
  const auto set_up = [&](AVCodecContext& context) {
    context.opaque = nvdec.get();
    context.hw_device_ctx = av_buffer_ref(device.get());
    context.get_format = ChooseFormat;
    context.get_buffer2 = GetBuffer;
    context.thread_type = FF_THREAD_FRAME;
    context.extra_hw_frames = room.spare_surfaces;
    context.has_b_frames = std::max(context.has_b_frames, room.least_delay);
    // Otherwise FFmpeg copies every frame out of its surface.
    context.hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
  };
  const AVCodecParameters& codec = *file.stream.codec;
  FF_ASSIGN_OR_RETURN(nvdec->decoder_, Decoder::Open(codec, file.stream.time_base, kFrameThreads,
                                                     file.index.x264_build, set_up));
  nvdec->extradata.assign(codec.extradata, codec.extradata + codec.extradata_size);
  return nvdec;
}

// Closing frees the surfaces, which queued copies may still read. A failure shows in the next call.
NvdecDecoder::~NvdecDecoder() {
  const RelaxedCapture relaxed(gpu_.driver());
  gpu_.driver().Finish(stream_.get()).IgnoreError();
  decoder_.reset();
}

NvdecDecoder::Refusal NvdecDecoder::refusal() const {
  const std::lock_guard lock(mutex_);
  return refusal_;
}

int64_t NvdecDecoder::device_bytes() const {
  const AVBufferRef* const pool = decoder_->context().hw_frames_ctx;
  if (pool == nullptr) return kLeastDeviceBytes;
  const auto& frames = *reinterpret_cast<const AVHWFramesContext*>(pool->data);
  const int sample_bytes = frames.sw_format == AV_PIX_FMT_NV12 ? 1 : 2;
  const int64_t surface_bytes = int64_t{frames.width} * frames.height * sample_bytes * 3 / 2;
  // FFmpeg asks for as many output surfaces as decoding ones.
  return std::max(2 * frames.initial_pool_size * surface_bytes, kLeastDeviceBytes);
}

// Without frame threads the caller's own thread decodes, and its mode is the caller's affair.
void NvdecDecoder::RelaxFfmpegsThread(const AVCodecContext& context) {
  if (context.active_thread_type != FF_THREAD_FRAME) return;
  static_cast<NvdecDecoder*>(context.opaque)
      ->gpu_.driver()
      .ExchangeCaptureMode(Driver::kRelaxedCapture);
}

// It never takes a software format. The CPU's own decoder has more threads and, for AV1, is another
// one altogether.
AVPixelFormat NvdecDecoder::ChooseFormat(AVCodecContext* context, const AVPixelFormat* offered) {
  auto& self = *static_cast<NvdecDecoder*>(context->opaque);
  RelaxFfmpegsThread(*context);
  const AVPixelFormat planes = context->sw_pix_fmt;
  const bool deep = planes == AV_PIX_FMT_YUV420P10;
  Refusal refusal = {"NVDEC is used only for 4:2:0 with 8 or 10 bits"};
  if (deep || planes == AV_PIX_FMT_YUV420P || planes == AV_PIX_FMT_YUVJ420P) {
    refusal = {WhyNotOnNvdec(self.gpu_, context->codec_id, deep ? 10 : 8,
                             Size{context->coded_height, context->coded_width})};
  }
  // When setting NVDEC up has failed, FFmpeg asks again without CUDA.
  while (*offered != AV_PIX_FMT_NONE && *offered != AV_PIX_FMT_CUDA) ++offered;
  if (refusal.reason.empty() && *offered != AV_PIX_FMT_CUDA)
    refusal = {"NVDEC could not be set up for it, perhaps for lack of GPU memory", true};
  if (refusal.reason.empty()) {
    ++self.gpu_.nvdec_setups;
    return AV_PIX_FMT_CUDA;
  }
  const std::lock_guard lock(self.mutex_);
  self.refusal_ = std::move(refusal);
  return AV_PIX_FMT_NONE;
}

// Each of FFmpeg's threads calls this before it sends a picture to NVDEC.
int NvdecDecoder::GetBuffer(AVCodecContext* context, AVFrame* frame, int flags) {
  RelaxFfmpegsThread(*context);
  return avcodec_default_get_buffer2(context, frame, flags);
}

}  // namespace framefeed::internal
