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

constexpr char kEncoder[] = "libx264";

CodecContextPtr VideoEncoder(const AVCodec& x264, const Mp4Writer::Form& form,
                             const PackSettings& settings) {
  CodecContextPtr encoder(internal::Allocated(avcodec_alloc_context3(&x264)));
  const AVFrame& frame = *form.frame;
  encoder->width = frame.width;
  encoder->height = frame.height;
  encoder->pix_fmt = static_cast<AVPixelFormat>(frame.format);
  encoder->colorspace = frame.colorspace;
  encoder->color_range = frame.color_range;
  encoder->color_primaries = frame.color_primaries;
  encoder->color_trc = frame.color_trc;
  encoder->sample_aspect_ratio = frame.sample_aspect_ratio;
  encoder->time_base = form.time_base;
  encoder->framerate = form.frame_rate;
  encoder->thread_count = 1;  // Videos are packed side by side instead.
  encoder->gop_size = settings.gop;
  encoder->flags |= AV_CODEC_FLAG_CLOSED_GOP | AV_CODEC_FLAG_PSNR;
  av_opt_set(encoder->priv_data, "tune", "fastdecode", 0);
  av_opt_set_double(encoder->priv_data, "crf", settings.crf, 0);
  // No frame refers to these B-frames, so a reader can leave out all that it does not want.
  av_opt_set(encoder->priv_data, "x264-params", "bframes=7:b-adapt=0:b-pyramid=none:scenecut=0", 0);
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

absl::Status Mp4Writer::CheckEncoder() {
  if (avcodec_find_encoder_by_name(kEncoder) != nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "pack needs the encoder x264, which an LGPL build lacks. Pack with the default build; this "
      "one reads the result");
}

absl::StatusOr<std::unique_ptr<Mp4Writer>> Mp4Writer::Open(const std::string& path,
                                                           const Form& form,
                                                           const PackSettings& settings) {
  const AVCodec* const x264 = avcodec_find_encoder_by_name(kEncoder);
  FF_RETURN_IF_ERROR(CheckEncoder());
  std::unique_ptr<Mp4Writer> writer(new Mp4Writer);
  writer->path_ = path;
  const std::string address = "file:" + path;  // So that no path can name another protocol.
  FF_RETURN_IF_ERROR(writer->Checked(
      avformat_alloc_output_context2(&writer->format_, nullptr, "mp4", address.c_str())));
  writer->video_ = VideoEncoder(*x264, form, settings);
  FF_RETURN_IF_ERROR(writer->Start(*writer->video_));
  if (form.audio_rate > 0) {
    writer->audio_ = AudioEncoder(form);
    FF_RETURN_IF_ERROR(writer->Start(*writer->audio_));
  }
  av_opt_set(writer->format_->priv_data, "movflags", "+faststart", 0);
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

absl::Status Mp4Writer::Start(AVCodecContext& encoder) {
  encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  FF_RETURN_IF_ERROR(Checked(avcodec_open2(&encoder, encoder.codec, nullptr)));
  AVStream* const stream = avformat_new_stream(format_, nullptr);
  stream->time_base = encoder.time_base;
  stream->sample_aspect_ratio = encoder.sample_aspect_ratio;
  return Checked(avcodec_parameters_from_context(stream->codecpar, &encoder));
}

absl::Status Mp4Writer::Encode(AVCodecContext& encoder, int stream, const AVFrame* frame) {
  FF_RETURN_IF_ERROR(Checked(avcodec_send_frame(&encoder, frame)));
  for (const internal::PacketPtr packet = internal::NewPacket();;) {
    const int result = avcodec_receive_packet(&encoder, packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return absl::OkStatus();
    FF_RETURN_IF_ERROR(Checked(result));
    if (stream == 0) {
      if (const auto known = durations_.extract(packet->pts)) packet->duration = known.mapped();
      // After eight bytes of other facts, each plane's sum of squared errors.
      size_t size = 0;
      const uint8_t* const stats =
          av_packet_get_side_data(packet.get(), AV_PKT_DATA_QUALITY_STATS, &size);
      for (size_t at = 8; at + 8 <= size; at += 8)
        squared_error_ += static_cast<double>(AV_RL64(stats + at));
    }
    packet->stream_index = stream;
    av_packet_rescale_ts(packet.get(), encoder.time_base, format_->streams[stream]->time_base);
    FF_RETURN_IF_ERROR(Checked(av_interleaved_write_frame(format_, packet.get())));
  }
}

absl::Status Mp4Writer::AddFrame(const AVFrame& frame) {
  FF_REQUIRE(frame.pts != AV_NOPTS_VALUE && frame.duration > 0);
  ++frames_;
  durations_[frame.pts] = frame.duration;
  return Encode(*video_, 0, &frame);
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
  const double samples = 1.5 * video_->width * video_->height * static_cast<double>(frames_);
  return std::min(10 * std::log10(peak * peak * samples / std::max(squared_error_, 1e-9)), 100.0);
}

absl::Status Mp4Writer::Close(const std::string& comment) {
  av_dict_set(&format_->metadata, "comment", comment.c_str(), 0);
  FF_RETURN_IF_ERROR(Checked(av_write_trailer(format_)));
  return Checked(avio_closep(&format_->pb));
}

}  // namespace framefeed::command
