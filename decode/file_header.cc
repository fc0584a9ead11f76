#include "framefeed/decode/file_header.h"

#include <cmath>
#include <string>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/ffmpeg/video_stream.h"

extern "C" {
#include <libavutil/display.h>
#include <libavutil/pixdesc.h>
}

namespace framefeed::internal {
namespace {

std::string TextOf(AVRational fraction) { return absl::StrCat(fraction.num, "/", fraction.den); }

void AddName(const char* key, const char* name, Fields& facts) {
  if (name != nullptr) facts[key] = std::string(name);
}

void AddVideoFacts(const AVStream& stream, Fields& facts) {
  const AVCodecParameters& codec = *stream.codecpar;
  facts["width"] = int64_t{codec.width};
  facts["height"] = int64_t{codec.height};
  if (stream.nb_frames > 0) facts["frames"] = stream.nb_frames;
  if (stream.r_frame_rate.num > 0) facts["fps"] = av_q2d(stream.r_frame_rate);
  const AVRational aspect =
      stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : codec.sample_aspect_ratio;
  if (aspect.den > 0) facts["pixel_aspect"] = TextOf(aspect);
  if (const AVPixFmtDescriptor* pixels =
          av_pix_fmt_desc_get(static_cast<AVPixelFormat>(codec.format))) {
    AddName("pixel_format", pixels->name, facts);
    facts["bit_depth"] = int64_t{pixels->comp[0].depth};
  }
  if (codec.color_primaries != AVCOL_PRI_UNSPECIFIED)
    AddName("color_primaries", av_color_primaries_name(codec.color_primaries), facts);
  if (codec.color_space != AVCOL_SPC_UNSPECIFIED)
    AddName("color_space", av_color_space_name(codec.color_space), facts);
  if (codec.color_trc != AVCOL_TRC_UNSPECIFIED)
    AddName("color_transfer", av_color_transfer_name(codec.color_trc), facts);
  const AVPacketSideData* const matrix = av_packet_side_data_get(
      codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  if (matrix != nullptr && matrix->size >= 9 * sizeof(int32_t)) {
    const double degrees = av_display_rotation_get(reinterpret_cast<const int32_t*>(matrix->data));
    if (!std::isnan(degrees)) facts["rotation"] = degrees;
  }
}

Fields FactsOf(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  const auto seconds = [&](int64_t ticks) {
    return static_cast<double>(ticks) * av_q2d(stream.time_base);
  };
  Fields facts;
  AddName("type", av_get_media_type_string(codec.codec_type), facts);
  AddName("codec", avcodec_get_name(codec.codec_id), facts);
  facts["bit_rate"] = static_cast<double>(codec.bit_rate);
  if (stream.time_base.den > 0) facts["time_base"] = TextOf(stream.time_base);
  if (stream.duration > 0) facts["duration"] = seconds(stream.duration);
  if (stream.start_time != AV_NOPTS_VALUE) facts["start"] = seconds(stream.start_time);
  if (codec.codec_type == AVMEDIA_TYPE_VIDEO) AddVideoFacts(stream, facts);
  if (codec.codec_type == AVMEDIA_TYPE_AUDIO) {
    facts["sample_rate"] = int64_t{codec.sample_rate};
    facts["channels"] = int64_t{codec.ch_layout.nb_channels};
    AddName("sample_format", av_get_sample_fmt_name(static_cast<AVSampleFormat>(codec.format)),
            facts);
  }
  return facts;
}

absl::StatusOr<FileHeader> HeaderOf(const std::shared_ptr<const ByteSource>& source) {
  FF_ASSIGN_OR_RETURN(const auto demuxer, Demuxer::Open(source, AVMEDIA_TYPE_VIDEO));
  FF_RETURN_IF_ERROR(demuxer->Probe());
  AVFormatContext& format = demuxer->format();
  FileHeader header;
  if (format.duration > 0)
    header.container["duration"] = static_cast<double>(format.duration) / AV_TIME_BASE;
  if (format.bit_rate > 0) header.container["bit_rate"] = static_cast<double>(format.bit_rate);
  if (const absl::StatusOr<int> video = ChooseVideoStream(format, -1); video.ok())
    header.container["video_stream"] = int64_t{*video};
  if (const int audio = av_find_best_stream(&format, AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
      audio >= 0)
    header.container["audio_stream"] = int64_t{audio};
  for (const AVStream* stream : std::span(format.streams, format.nb_streams))
    header.streams.push_back(FactsOf(*stream));
  return header;
}

}  // namespace

absl::StatusOr<FileHeader> FileHeader::Read(const std::shared_ptr<const ByteSource>& source) {
  return GuardedAndRepeated([&] { return WithContext(HeaderOf(source), source->name()); });
}

}  // namespace framefeed::internal
