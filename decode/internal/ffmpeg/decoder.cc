#include "framefeed/decode/internal/ffmpeg/decoder.h"

#include <string_view>
#include <tuple>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace framefeed::internal {

using namespace std::string_view_literals;

namespace {

// One is added, because null stands for no packet.
void* OpaqueOf(int64_t number) { return reinterpret_cast<void*>(number + 1); }

// FFmpeg aborts if it cannot allocate one small packet while it sets up frame threads. A block that
// was just freed leaves room for that.
void MakeRoomForFrameThreads() { av_free(Allocated(av_malloc(64 << 10))); }

}  // namespace

absl::StatusOr<Decoder> Decoder::Open(const AVCodecParameters& codec, AVRational time_base,
                                      int threads, int x264_build, const HardwareSetup& hardware) {
  const char* const name = avcodec_get_name(codec.codec_id);
  // Only FFmpeg's own decoders, which bear their codecs' names, drive hardware.
  const AVCodec* implementation =
      hardware ? avcodec_find_decoder_by_name(name) : avcodec_find_decoder(codec.codec_id);
  if (implementation == nullptr) return DataLoss("there is no decoder for its codec (", name, ")");
  CodecContextPtr context(Allocated(avcodec_alloc_context3(implementation)));
  if (avcodec_parameters_to_context(context.get(), &codec) < 0) return OutOfMemory();
  context->pkt_timebase = time_base;
  context->thread_count = threads;
  context->max_pixels = limits::kFramePixels;
  context->flags |= AV_CODEC_FLAG_COPY_OPAQUE | AV_CODEC_FLAG_UNALIGNED;
  // The HEVC decoder otherwise hands out broken pictures unmarked. Others mark theirs, and would
  // fail on harmless faults.
  if (codec.codec_id == AV_CODEC_ID_HEVC) context->err_recognition |= AV_EF_EXPLODE;
  if (x264_build >= 0)
    av_opt_set_int(context.get(), "x264_build", x264_build, AV_OPT_SEARCH_CHILDREN);
  // Each of these two takes the context's callbacks for itself.
  std::unique_ptr<Vp9ThreadGuard> vp9_guard;
  if (hardware) {
    hardware(*context);
  } else if (implementation->name == "vp9"sv && threads > 1) {
    vp9_guard = std::make_unique<Vp9ThreadGuard>(*context);
  }
  std::optional<H264ThreadGuard> h264_guard;
  if (!hardware && implementation->name == "h264"sv && threads > 1) h264_guard.emplace(*context);
  if (threads > 1) MakeRoomForFrameThreads();
  const int error = Watched(avcodec_open2(context.get(), implementation, nullptr));
  if (error == AVERROR(ENOMEM)) return OutOfMemory();
  if (error == AVERROR(EAGAIN))
    return absl::ResourceExhaustedError("the decoder cannot start its threads; lower `threads`");
  if (error < 0) return DataLoss("the ", name, " decoder refuses its header: ", ErrorText(error));
  return Decoder(std::move(vp9_guard), std::move(h264_guard), std::move(context));
}

Decoder::Decoder(std::unique_ptr<Vp9ThreadGuard> vp9_guard,
                 std::optional<H264ThreadGuard> h264_guard, CodecContextPtr context)
    : vp9_guard_(std::move(vp9_guard)),
      h264_guard_(std::move(h264_guard)),
      context_(std::move(context)),
      numbers_by_time_(context_->codec->name == "vp9"sv || context_->codec->name == "av1"sv) {}

Decoder::~Decoder() {
  if (context_) CollectPendingErrors();
  if (!unsafe_to_free_) return;
  if (context_) avcodec_flush_buffers(context_.get());
  std::ignore = context_.release();
}

// FFmpeg's VP9 decoder crashes on its next packet, and on closing, if it could not allocate its
// tiles. Each of its threads does that for its own first frame.
int Decoder::Noted(int result) {
  const bool may_lack_tiles = context_->frame_num == 0 || context_->thread_count > 1;
  if (result == AVERROR(ENOMEM) && context_->codec->name == "vp9"sv && may_lack_tiles)
    unsafe_to_free_ = true;
  return Watched(result);
}

// Flushing and closing wait for the threads too, but would drop what they have to report.
void Decoder::CollectPendingErrors() {
  if (context_->codec->name != "vp9"sv || context_->thread_count == 1 || unsafe_to_free_) return;
  const FramePtr unused(av_frame_alloc());
  unsafe_to_free_ = unused == nullptr;
  Drain();
  const int most_outputs = 2 * context_->thread_count;
  for (int i = 0; i < most_outputs && !unsafe_to_free_ && Receive(*unused) != Output::kEnd; ++i) {
  }
}

bool Decoder::Send(AVPacket& packet, int32_t number) {
  packet.opaque = OpaqueOf(number);
  const Times times = {packet.pts, packet.dts, packet.duration};
  if (numbers_by_time_) {
    true_times_[number] = times;
    packet.pts = packet.dts = number;
  }
  const int result =
      Noted(unsafe_to_free_ ? AVERROR(ENOMEM) : avcodec_send_packet(context_.get(), &packet));
  packet.pts = times.pts;
  packet.dts = times.dts;
  return result >= 0;
}

void Decoder::Drain() { draining_ = true; }

int Decoder::SendForDraining() {
  const AVPacket* const filler = h264_guard_ ? h264_guard_->NextFiller(*context_) : nullptr;
  sent_end_ = filler == nullptr;
  return Noted(avcodec_send_packet(context_.get(), filler));
}

void Decoder::Flush() {
  CollectPendingErrors();
  draining_ = sent_end_ = false;
  if (h264_guard_) h264_guard_->Reset(*context_);
  true_times_.clear();
  avcodec_flush_buffers(context_.get());
}

void Decoder::LearnHeaders(AVPacket& packet) {
  // Its picture may well fail, as those that it refers to are missing.
  std::ignore = Send(packet, -1);
  Drain();
  const FramePtr unused = NewFrame();
  constexpr int kMostOutputs = 64;
  for (int i = 0; i < kMostOutputs && Receive(*unused) != Output::kEnd; ++i) {
  }
  Flush();
}

Decoder::Output Decoder::Receive(AVFrame& frame) {
  int result = Noted(avcodec_receive_frame(context_.get(), &frame));
  while (result == AVERROR(EAGAIN) && draining_ && !sent_end_) {
    // Sending may report the error of a packet that another thread was still decoding.
    result = SendForDraining();
    if (result >= 0) result = Noted(avcodec_receive_frame(context_.get(), &frame));
  }
  if (result >= 0 && numbers_by_time_) RestoreTimes(frame);
  if (result >= 0) return Output::kFrame;
  if (result == AVERROR(EAGAIN)) return draining_ ? Output::kEnd : Output::kNeedsInput;
  return result == AVERROR_EOF ? Output::kEnd : Output::kError;
}

void Decoder::RestoreTimes(AVFrame& frame) {
  const auto packet = true_times_.find(frame.pts);
  if (packet == true_times_.end()) {
    frame.opaque = nullptr;
    frame.pts = frame.pkt_dts = frame.best_effort_timestamp = AV_NOPTS_VALUE;
    return;
  }
  const auto& [number, times] = *packet;
  frame.opaque = OpaqueOf(number);
  frame.pts = times.pts;
  frame.pkt_dts = times.dts;
  frame.best_effort_timestamp = times.pts != AV_NOPTS_VALUE ? times.pts : times.dts;
  frame.duration = times.duration;
  // These codecs show frames in the order of their packets.
  true_times_.erase(true_times_.begin(), packet);
}

int32_t Decoder::PacketOf(const AVFrame& frame) {
  return static_cast<int32_t>(reinterpret_cast<intptr_t>(frame.opaque) - 1);
}

bool Decoder::IsDamaged(const AVFrame& frame) {
  return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

}  // namespace framefeed::internal
