#include "framefeed/tools/command/pack/mp4_writer.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
}

namespace framefeed::command {

namespace {

using internal::CodecContextPtr;

// No frame refers to these, so a reader can leave out all that it does not want.
constexpr int kBFrames = 7;

const AVCodec* EncoderOf(PackCodec codec) {
  return avcodec_find_encoder_by_name(codec == PackCodec::kH264 ? "libx264" : "mpeg4");
}

// Of what slower presets do, only the look-ahead is worth its time. What x264 does to please the
// eye costs PSNR, and a model has no use for it.
void SetUpX264(AVCodecContext& encoder, double crf) {
  av_opt_set(encoder.priv_data, "preset", "superfast", 0);
  av_opt_set(encoder.priv_data, "tune", "fastdecode,psnr", 0);
  av_opt_set_double(encoder.priv_data, "crf", crf, 0);
  av_opt_set(encoder.priv_data, "x264-params",
             "b-adapt=0:b-pyramid=none:scenecut=0:ref=1:mbtree=1:rc-lookahead=10", 0);
}

// A step of the quantiser doubles every 6 of CRF, and 3 is about as good as x264's 20.
void SetUpMpeg4(AVCodecContext& encoder, double crf) {
  const double quantiser = std::clamp(std::round(3 * std::exp2((crf - 20) / 6)), 1.0, 31.0);
  encoder.flags |= AV_CODEC_FLAG_QSCALE;
  encoder.global_quality = static_cast<int>(quantiser) * FF_QP2LAMBDA;
  encoder.qmin = 1;
  // Closed groups require that a change of scene starts none.
  av_opt_set_int(encoder.priv_data, "sc_threshold", 1'000'000'000, 0);
  av_opt_set(encoder.priv_data, "mpv_flags", "+strict_gop", 0);
}

CodecContextPtr VideoEncoder(PackCodec codec, const Mp4Writer::Form& form,
                             const PackSettings& settings) {
  CodecContextPtr encoder(internal::Allocated(avcodec_alloc_context3(EncoderOf(codec))));
  const AVFrame& frame = *form.frame;
  encoder->width = frame.width;
  encoder->height = frame.height;
  encoder->pix_fmt = static_cast<AVPixelFormat>(frame.format);
  encoder->colorspace = frame.colorspace;
  encoder->color_range = frame.color_range;
  encoder->color_primaries = frame.color_primaries;
  encoder->color_trc = frame.color_trc;
  encoder->sample_aspect_ratio = frame.sample_aspect_ratio;
  // MPEG-4 has 16 bits for each term of its rate.
  encoder->framerate = av_d2q(std::clamp(av_q2d(form.frame_rate), 0.01, 1000.0), 65535);
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->thread_count = 1;  // Videos are packed side by side instead.
  encoder->gop_size = settings.gop.value_or(PackSettings::kDefaultGop);
  encoder->max_b_frames = std::min(kBFrames, encoder->gop_size - 1);
  encoder->flags |= AV_CODEC_FLAG_CLOSED_GOP | AV_CODEC_FLAG_PSNR;
  (codec == PackCodec::kH264 ? SetUpX264 : SetUpMpeg4)(*encoder, settings.crf);
  return encoder;
}

CodecContextPtr AudioEncoder(const Mp4Writer::Form& form) {
  CodecContextPtr encoder(
      internal::Allocated(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC))));
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = form.audio_rate;
  encoder->time_base = {1, form.audio_rate};
  encoder->bit_rate = int64_t{64000} * form.audio_channels;
  av_channel_layout_default(&encoder->ch_layout, form.audio_channels);
  return encoder;
}

}  // namespace

absl::StatusOr<PackCodec> Mp4Writer::CodecFor(const PackSettings& settings) {
  const bool has_x264 = EncoderOf(PackCodec::kH264) != nullptr;
  if (has_x264 || settings.codec != PackCodec::kH264)
    return settings.codec.value_or(has_x264 ? PackCodec::kH264 : PackCodec::kMpeg4);
  return absl::FailedPreconditionError(
      "--codec h264 needs the encoder x264, which an LGPL build lacks; leave the flag out for "
      "MPEG-4, or pack with the default build");
}

absl::StatusOr<std::unique_ptr<Mp4Writer>> Mp4Writer::Open(const std::string& path,
                                                           const Form& form,
                                                           const PackSettings& settings) {
  FF_ASSIGN_OR_RETURN(const PackCodec codec, CodecFor(settings));
  std::unique_ptr<Mp4Writer> writer(new Mp4Writer);
  writer->path_ = path;
  writer->time_base_ = form.time_base;
  const std::string address = "file:" + path;  // So that no path can name another protocol.
  FF_RETURN_IF_ERROR(writer->Checked(
      avformat_alloc_output_context2(&writer->format_, nullptr, "mp4", address.c_str())));
  writer->video_ = VideoEncoder(codec, form, settings);
  FF_RETURN_IF_ERROR(writer->Start(*writer->video_, form.time_base));
  if (form.audio_rate > 0) {
    writer->audio_ = AudioEncoder(form);
    FF_RETURN_IF_ERROR(writer->Start(*writer->audio_, writer->audio_->time_base));
  }
  // MPEG-4 leaves the colour tags to its container.
  av_opt_set(writer->format_->priv_data, "movflags",
             codec == PackCodec::kMpeg4 ? "+faststart+write_colr" : "+faststart", 0);
  // In coarser units, the track's length could fall short of its last frame.
  av_opt_set_int(writer->format_->priv_data, "movie_timescale", 90000, 0);
  FF_RETURN_IF_ERROR(
      writer->Checked(avio_open(&writer->format_->pb, address.c_str(), AVIO_FLAG_WRITE)));
  FF_RETURN_IF_ERROR(writer->Checked(avformat_write_header(writer->format_, nullptr)));
  return writer;
}

Mp4Writer::~Mp4Writer() {
  if (format_ != nullptr) avio_closep(&format_->pb);
  avformat_free_context(format_);
}

absl::Status Mp4Writer::Checked(int result) const {
  if (result >= 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("cannot encode or write ", path_, ": ", internal::ErrorText(result)));
}

absl::Status Mp4Writer::Start(AVCodecContext& encoder, AVRational time_base) {
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  const AVRational aspect = encoder.sample_aspect_ratio;  // MPEG-4 rounds its own.
  FF_RETURN_IF_ERROR(Checked(avcodec_open2(&encoder, encoder.codec, nullptr)));
  AVStream* const stream = avformat_new_stream(format_, nullptr);
  stream->time_base = time_base;
  FF_RETURN_IF_ERROR(Checked(avcodec_parameters_from_context(stream->codecpar, &encoder)));
  stream->sample_aspect_ratio = stream->codecpar->sample_aspect_ratio = aspect;
  return absl::OkStatus();
}

void Mp4Writer::RestoreTimes(AVPacket& packet) const {
  const Time time = times_[packet.pts];
  packet.dts = packet.dts < 0 ? packet.dts * times_[0].duration : times_[packet.dts].pts;
  packet.pts = time.pts;
  packet.duration = time.duration;
}

absl::Status Mp4Writer::Encode(AVCodecContext& encoder, int stream, const AVFrame* frame) {
  FF_RETURN_IF_ERROR(Checked(avcodec_send_frame(&encoder, frame)));
  for (const internal::PacketPtr packet = internal::NewPacket();;) {
    const int result = avcodec_receive_packet(&encoder, packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return absl::OkStatus();
    FF_RETURN_IF_ERROR(Checked(result));
    if (stream == 0) {
      RestoreTimes(*packet);
      // After eight bytes of other facts, each plane's sum of squared errors.
      size_t size = 0;
      const uint8_t* const stats =
          av_packet_get_side_data(packet.get(), AV_PKT_DATA_QUALITY_STATS, &size);
      for (size_t at = 8; at + 8 <= size; at += 8)
        squared_error_ += static_cast<double>(AV_RL64(stats + at));
    }
    packet->stream_index = stream;
    av_packet_rescale_ts(packet.get(), stream == 0 ? time_base_ : encoder.time_base,
                         format_->streams[stream]->time_base);
    FF_RETURN_IF_ERROR(Checked(av_interleaved_write_frame(format_, packet.get())));
  }
}

absl::Status Mp4Writer::AddFrame(const AVFrame& frame) {
  FF_REQUIRE(frame.pts != AV_NOPTS_VALUE && frame.duration > 0);
  const internal::FramePtr numbered = internal::SharedFrame(frame);
  numbered->pts = std::ssize(times_);
  numbered->duration = 1;
  numbered->quality = video_->global_quality;
  times_.push_back({frame.pts, frame.duration});
  return Encode(*video_, 0, numbered.get());
}

absl::Status Mp4Writer::AddAudio(const Tensor& samples) {
  for (int64_t start = 0; start < samples.shape()[1]; start += kAudioBlock) {
    const internal::FramePtr block = internal::NewFrame();
    block->format = audio_->sample_fmt;
    block->nb_samples =
        static_cast<int>(std::min<int64_t>(kAudioBlock, samples.shape()[1] - start));
    block->pts = audio_position_;
    audio_position_ += block->nb_samples;
    av_channel_layout_copy(&block->ch_layout, &audio_->ch_layout);
    FF_RETURN_IF_ERROR(Checked(av_frame_get_buffer(block.get(), 0)));
    for (int channel = 0; channel < samples.shape()[0]; ++channel) {
      std::memcpy(block->extended_data[channel], &samples.Row(channel).values<float>()[start],
                  sizeof(float) * block->nb_samples);
    }
    FF_RETURN_IF_ERROR(Encode(*audio_, 1, block.get()));
  }
  return absl::OkStatus();
}

absl::StatusOr<double> Mp4Writer::Drain() {
  FF_RETURN_IF_ERROR(Encode(*video_, 0, nullptr));
  if (audio_) FF_RETURN_IF_ERROR(Encode(*audio_, 1, nullptr));
  const double peak = video_->pix_fmt == AV_PIX_FMT_YUV420P ? 255 : 1023;
  const double samples = 1.5 * video_->width * video_->height * static_cast<double>(times_.size());
  return std::min(10 * std::log10(peak * peak * samples / std::max(squared_error_, 1e-9)), 100.0);
}

absl::Status Mp4Writer::Close(const std::string& comment) {
  av_dict_set(&format_->metadata, "comment", comment.c_str(), 0);
  FF_RETURN_IF_ERROR(Checked(av_write_trailer(format_)));
  return Checked(avio_closep(&format_->pb));
}

}  // namespace framefeed::command
