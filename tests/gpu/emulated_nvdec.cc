// NVDEC for the emulated GPU. The linker puts these functions in front of FFmpeg's, so that
// software decoders give CUDA frames as the hardware would: NV12 or P010, written by the device's
// stream. Like an H100, it has no AV1. ffmpeg_nvdec_test runs FFmpeg's hardware code instead.

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/decode/internal/nvdec/cuda_frames.h"
#include "framefeed/tests/gpu/emulated_gpu.h"

extern "C" {
int __real_avcodec_open2(AVCodecContext* context, const AVCodec* codec, AVDictionary** options);
int __real_avcodec_receive_frame(AVCodecContext* context, AVFrame* frame);
}

namespace framefeed::test {
namespace {

struct Nvdec {
  static Nvdec& Of(const AVCodecContext& context) {
    return *static_cast<Nvdec*>(DeviceOf(context).user_opaque);
  }
  static AVHWDeviceContext& DeviceOf(const AVCodecContext& context) {
    return *reinterpret_cast<AVHWDeviceContext*>(context.hw_device_ctx->data);
  }

  EmulatedGpu* gpu;
  AVPixelFormat (*choose)(AVCodecContext*, const AVPixelFormat*) = nullptr;
  // As in FFmpeg's pool, a frame's memory is used again as soon as the frame is dropped.
  std::vector<std::shared_ptr<std::shared_ptr<void>>> surfaces;
};

AVPixelFormat Choose(AVCodecContext* context, const AVPixelFormat*) {
  const AVPixelFormat offered[] = {AV_PIX_FMT_CUDA, context->sw_pix_fmt, AV_PIX_FMT_NONE};
  const AVPixelFormat chosen = Nvdec::Of(*context).choose(context, offered);
  return chosen == AV_PIX_FMT_CUDA ? context->sw_pix_fmt : chosen;
}

template <typename T>
void Pack(const AVFrame& frame, int shift, uint8_t* surface, int64_t pitch) {
  const auto sample = [&](int plane, int64_t y, int x) {
    return static_cast<T>(
        reinterpret_cast<const T*>(frame.data[plane] + y * frame.linesize[plane])[x] << shift);
  };
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x)
      reinterpret_cast<T*>(surface + y * pitch)[x] = sample(0, y, x);
    for (int x = 0; y % 2 == 0 && x < (frame.width + 1) / 2 * 2; ++x) {
      reinterpret_cast<T*>(surface + (frame.height + y / 2) * pitch)[x] =
          sample(1 + x % 2, y / 2, x / 2);
    }
  }
}

template <typename T>
AVBufferRef* BufferOwning(T value) {
  return av_buffer_create(
      reinterpret_cast<uint8_t*>(new T(std::move(value))), sizeof(T),
      [](void*, uint8_t* held) { delete reinterpret_cast<T*>(held); }, nullptr, 0);
}

void MoveToDevice(AVCodecContext& context, AVFrame& frame) {
  Nvdec& nvdec = Nvdec::Of(context);
  const bool deep = frame.format == AV_PIX_FMT_YUV420P10;
  const int64_t pitch = (2 * frame.width + 511) / 512 * 512;
  auto surface =
      std::ranges::find(nvdec.surfaces, 1, [](const auto& held) { return held.use_count(); });
  if (surface == nvdec.surfaces.end()) {
    surface = nvdec.surfaces.insert(
        surface, std::make_shared<std::shared_ptr<void>>(
                     *nvdec.gpu->Allocate(EmulatedGpu::Memory::kDevice, 2 * pitch * frame.height)));
  }
  auto* const memory = static_cast<uint8_t*>((*surface)->get());
  const std::shared_ptr<AVFrame> decoded = internal::FramePtr(av_frame_alloc());
  av_frame_move_ref(decoded.get(), &frame);
  nvdec.gpu->Enqueue(internal::StreamOf(Nvdec::DeviceOf(context)), [=] {
    deep ? Pack<uint16_t>(*decoded, 6, memory, pitch) : Pack<uint8_t>(*decoded, 0, memory, pitch);
  });

  av_frame_copy_props(&frame, decoded.get());
  frame.format = AV_PIX_FMT_CUDA;
  frame.width = decoded->width;
  frame.height = decoded->height;
  for (int plane = 0; plane < 2; ++plane) {
    frame.data[plane] = memory + plane * pitch * frame.height;
    frame.linesize[plane] = static_cast<int>(pitch);
  }
  frame.buf[0] = BufferOwning(*surface);
  frame.buf[1] = av_buffer_ref(context.hw_device_ctx);
  frame.hw_frames_ctx =
      BufferOwning(AVHWFramesContext{.device_ctx = &Nvdec::DeviceOf(context),
                                     .sw_format = deep ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12});
}

}  // namespace

extern "C" int __wrap_av_hwdevice_ctx_create(AVBufferRef** created, AVHWDeviceType type,
                                             const char*, AVDictionary*, int flags) {
  if (flags != AV_CUDA_USE_CURRENT_CONTEXT || EmulatedGpu::Current() == nullptr)
    return AVERROR(EINVAL);
  *created = av_hwdevice_ctx_alloc(type);
  auto& device = *reinterpret_cast<AVHWDeviceContext*>((*created)->data);
  device.user_opaque = new Nvdec{EmulatedGpu::Current()};
  device.free = [](AVHWDeviceContext* freed) { delete static_cast<Nvdec*>(freed->user_opaque); };
  return 0;
}

extern "C" int __wrap_avcodec_open2(AVCodecContext* context, const AVCodec* codec,
                                    AVDictionary** options) {
  if (context->hw_device_ctx != nullptr)
    Nvdec::Of(*context).choose = std::exchange(context->get_format, Choose);
  return __real_avcodec_open2(context, codec, options);
}

extern "C" int __wrap_avcodec_receive_frame(AVCodecContext* context, AVFrame* frame) {
  const int result = __real_avcodec_receive_frame(context, frame);
  if (result >= 0 && context->hw_device_ctx != nullptr) MoveToDevice(*context, *frame);
  return result;
}

}  // namespace framefeed::test
