#include "framefeed/decode/internal/cache/cached_description.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/version.h"
#include "framefeed/decode/internal/index/saved_index.h"
#include "framefeed/io/caches/byte_fields.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace framefeed::internal {
namespace {

// Visits the plain fields of a stream in their stored order, to write or to parse them. FFmpeg's
// enums keep their values, as the key has its version.
template <typename Fields, typename Stream>
void VisitStream(Fields& fields, Stream& stream) {
  const auto fraction = [&](auto& value) { fields(value.num, value.den); };
  fields(stream.number, stream.container, stream.stated_duration);
  fields(stream.orientation.transpose, stream.orientation.mirror_x, stream.orientation.mirror_y);
  for (auto& side : stream.crop) fields(side);
  for (auto& rate : stream.claimed_rates) fraction(rate);
  fraction(stream.time_base);
  fraction(stream.pixel_aspect);
  AVCodecParameters& codec = *stream.codec;
  fields(codec.codec_tag, codec.format, codec.bit_rate, codec.bits_per_coded_sample,
         codec.bits_per_raw_sample, codec.profile, codec.level, codec.width, codec.height,
         codec.video_delay);
  fields(codec.codec_type, codec.codec_id, codec.field_order, codec.color_range,
         codec.color_primaries, codec.color_trc, codec.color_space, codec.chroma_location,
         codec.alpha_mode);
  fraction(codec.sample_aspect_ratio);
  fraction(codec.framerate);
}

std::string_view TextOf(const uint8_t* bytes, size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

void SetExtradata(std::string_view bytes, AVCodecParameters& codec) {
  if (bytes.empty()) return;
  codec.extradata =
      Allocated(static_cast<uint8_t*>(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
  codec.extradata_size = static_cast<int>(bytes.size());
  std::ranges::copy(bytes, codec.extradata);
}

}  // namespace

std::optional<CacheKey> KeyOfVideo(const ByteSource& source, int stream, bool by_decoding) {
  const std::optional<CacheKey> key = CacheKey::Of(
      source, absl::StrCat(kVersion, " ", kIndexVersion, " ", av_version_info(), " ",
                           avcodec_version(), " ", avformat_version(), " ", swscale_version()));
  if (!key) return std::nullopt;
  return key->With(absl::StrCat("stream ", stream, by_decoding ? " decoded" : ""));
}

std::string SerializeDescription(const VideoFile& file) {
  FieldWriter fields;
  VisitStream(fields, file.stream);
  const AVCodecParameters& codec = *file.stream.codec;
  fields(file.start_time, SerializeIndex(file.index, "", ""),
         TextOf(codec.extradata, codec.extradata_size));
  for (const AVPacketSideData& side : std::span(codec.coded_side_data, codec.nb_coded_side_data))
    fields(static_cast<int32_t>(side.type), TextOf(side.data, side.size));
  return std::move(fields.bytes);
}

std::shared_ptr<const VideoFile> ParseDescription(std::string_view bytes) {
  FieldParser fields(bytes);
  VideoStream stream = {.codec = CodecParametersPtr(Allocated(avcodec_parameters_alloc()))};
  VisitStream(fields, stream);
  double start_time = 0;
  std::string_view index;
  std::string_view extradata;
  fields(start_time, index, extradata);
  AVCodecParameters& codec = *stream.codec;
  SetExtradata(extradata, codec);
  while (fields.ok() && !fields.rest().empty()) {
    int32_t type = 0;
    std::string_view data;
    fields(type, data);
    if (type < 0 || type >= AV_PKT_DATA_NB) return nullptr;
    AVPacketSideData* const side =
        Allocated(av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data,
                                          static_cast<AVPacketSideDataType>(type), data.size(), 0));
    std::ranges::copy(data, side->data);
  }
  std::optional<ParsedIndex> parsed = fields.ok() ? ParseIndex(index, "", "") : std::nullopt;
  const auto is_side = [](int side) { return side >= 0 && side <= limits::kSide; };
  if (!parsed || stream.time_base.num < 1 || stream.time_base.den < 1 ||
      !std::isfinite(start_time) || !std::ranges::all_of(stream.crop, is_side))
    return nullptr;
  return VideoFile::Of(std::move(stream), std::move(parsed->index), start_time).value_or(nullptr);
}

}  // namespace framefeed::internal
