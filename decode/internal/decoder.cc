#include "framefeed/decode/internal/decoder.h"

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace framefeed::internal {

absl::StatusOr<Decoder> Decoder::Open(const AVCodecParameters& codec, AVRational time_base,
                                      int threads, int x264_build, const Hardware* hardware) {
  const char* const name = avcodec_get_name(codec.codec_id);
  // Only FFmpeg's own decoders, which bear their codecs' names, drive hardware.
  const AVCodec* implementation =
      hardware ? avcodec_find_decoder_by_name(name) : avcodec_find_decoder(codec.codec_id);
  if (implementation == nullptr) return DataLoss("there is no decoder for its codec (", name, ")");
  CodecContextPtr context(avcodec_alloc_context3(implementation));
  int error = avcodec_parameters_to_context(context.get(), &codec);
  context->pkt_timebase = time_base;
  context->thread_count = threads;
  context->max_pixels = limits::kFramePixels;
  context->flags |= AV_CODEC_FLAG_COPY_OPAQUE | AV_CODEC_FLAG_UNALIGNED;
  // The HEVC decoder otherwise hands out broken pictures unmarked. Others mark theirs, and would
  // fail on harmless faults.
  if (codec.codec_id == AV_CODEC_ID_HEVC) context->err_recognition |= AV_EF_EXPLODE;
  if (x264_build >= 0)
    av_opt_set_int(context.get(), "x264_build", x264_build, AV_OPT_SEARCH_CHILDREN);
  if (hardware != nullptr) {
    context->hw_device_ctx = av_buffer_ref(hardware->device);
    context->get_format = hardware->choose_format;
  }
  if (error >= 0) error = avcodec_open2(context.get(), implementation, nullptr);
  if (error < 0) return DataLoss("the ", name, " decoder refuses its header: ", ErrorText(error));
  return Decoder(std::move(context), hardware ? hardware->kept : nullptr);
}

bool Decoder::Send(AVPacket& packet, int32_t number) {
  packet.opaque = reinterpret_cast<void*>(intptr_t{number} + 1);
  return avcodec_send_packet(context_.get(), &packet) >= 0;
}

void Decoder::Drain() {
  draining_ = true;
  avcodec_send_packet(context_.get(), nullptr);
}

void Decoder::Flush() {
  draining_ = false;
  avcodec_flush_buffers(context_.get());
}

Decoder::Output Decoder::Receive(AVFrame& frame) {
  const int result = avcodec_receive_frame(context_.get(), &frame);
  if (result >= 0) return Output::kFrame;
  if (result == AVERROR(EAGAIN)) return draining_ ? Output::kEnd : Output::kNeedsInput;
  return result == AVERROR_EOF ? Output::kEnd : Output::kError;
}

int32_t Decoder::PacketOf(const AVFrame& frame) {
  return static_cast<int32_t>(reinterpret_cast<intptr_t>(frame.opaque) - 1);
}

bool Decoder::IsDamaged(const AVFrame& frame) {
  return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

}  // namespace framefeed::internal
