#include "framefeed/bench/baseline.h"

#include <stdexcept>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

namespace framefeed::bench {
namespace {

// The scaler's vector stores may pass the end of the last row.
constexpr size_t kSlack = 64;

void Check(int result) {
  if (result < 0) throw std::runtime_error("the baseline cannot read its input");
}

}  // namespace

Baseline::~Baseline() { sws_freeContext(scaler_); }

std::span<const uint8_t> Baseline::Read(const std::string& path, std::span<const int64_t> frames,
                                        Rect crop, Size size, bool keep_all) {
  AVFormatContext* format = nullptr;
  Check(avformat_open_input(&format, path.c_str(), nullptr, nullptr));
  AVStream* const stream = format->streams[0];
  for (unsigned i = 1; i < format->nb_streams; ++i) format->streams[i]->discard = AVDISCARD_ALL;
  AVCodecContext* decoder =
      avcodec_alloc_context3(avcodec_find_decoder(stream->codecpar->codec_id));
  Check(avcodec_parameters_to_context(decoder, stream->codecpar));
  decoder->thread_count = 1;
  Check(avcodec_open2(decoder, nullptr, nullptr));
  AVPacket* packet = av_packet_alloc();
  AVFrame* frame = av_frame_alloc();
  scaler_ = sws_getCachedContext(scaler_, crop.width, crop.height, AV_PIX_FMT_YUV420P, size.width,
                                 size.height, AV_PIX_FMT_RGB24, SWS_FAST_BILINEAR, nullptr, nullptr,
                                 nullptr);
  const size_t frame_bytes = size_t{3} * size.height * size.width;
  rgb_.resize(frame_bytes * (keep_all ? frames.size() : 1) + kSlack);

  const int64_t tick = av_rescale_q(1, av_inv_q(stream->avg_frame_rate), stream->time_base);
  int64_t next_packet = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    int key = static_cast<int>(frames[i]);
    while (key > next_packet && !(avformat_index_get_entry(stream, key)->flags & AVINDEX_KEYFRAME))
      --key;
    if (key > next_packet) {
      Check(av_seek_frame(format, 0, key * tick, AVSEEK_FLAG_BACKWARD));
      avcodec_flush_buffers(decoder);
      next_packet = key;
    }
    while (true) {
      const int result = avcodec_receive_frame(decoder, frame);
      if (result >= 0 && frame->pts == frames[i] * tick) break;
      if (result >= 0) continue;
      if (result != AVERROR(EAGAIN)) Check(result);
      Check(avcodec_send_packet(decoder, av_read_frame(format, packet) < 0 ? nullptr : packet));
      av_packet_unref(packet);
      ++next_packet;
    }
    const uint8_t* planes[4] = {};
    for (int c = 0; c < 3; ++c) {
      const int shift = c == 0 ? 0 : 1;
      planes[c] =
          frame->data[c] + int64_t{crop.top >> shift} * frame->linesize[c] + (crop.left >> shift);
    }
    uint8_t* const out[4] = {&rgb_[keep_all ? i * frame_bytes : 0]};
    const int stride[4] = {3 * size.width};
    Check(sws_scale(scaler_, planes, frame->linesize, 0, crop.height, out, stride));
  }
  av_frame_free(&frame);
  av_packet_free(&packet);
  avcodec_free_context(&decoder);
  avformat_close_input(&format);
  return std::span(rgb_).first(rgb_.size() - kSlack);
}

std::span<const float> Baseline::Normalize() {
  constexpr float kMean[] = {0.485F, 0.456F, 0.406F};
  constexpr float kDeviation[] = {0.229F, 0.224F, 0.225F};
  const size_t pixels = (rgb_.size() - kSlack) / 3;
  normalized_.resize(3 * pixels);
  for (size_t c = 0; c < 3; ++c) {
    const float scale = 1 / (255 * kDeviation[c]);
    const float bias = -kMean[c] / kDeviation[c];
    const uint8_t* __restrict const from = &rgb_[c];
    float* __restrict const to = &normalized_[c * pixels];
    for (size_t i = 0; i < pixels; ++i) to[i] = static_cast<float>(from[3 * i]) * scale + bias;
  }
  return normalized_;
}

}  // namespace framefeed::bench
