#include "framefeed/decode/internal/ffmpeg/video_stream.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

extern "C" {
#include <libavutil/display.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>
}

namespace framefeed::internal {
namespace {

const uint8_t* SideData(const AVCodecParameters& codec, AVPacketSideDataType type, size_t size) {
  const auto* data = av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, type);
  return data != nullptr && data->size >= size ? data->data : nullptr;
}

using DisplayMatrix = std::array<int32_t, 9>;

// Quarter turns and mirrors count; other angles are ignored.
kernels::Orientation OrientationOf(const DisplayMatrix& matrix) {
  // Shown x is a * x + c * y, and shown y is b * x + d * y.
  const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  const double straight = std::abs(a) + std::abs(d);
  const double crossed = std::abs(b) + std::abs(c);
  if (crossed < straight / 100) return {.mirror_x = a < 0, .mirror_y = d < 0};
  if (straight < crossed / 100) return {.transpose = true, .mirror_x = c < 0, .mirror_y = b < 0};
  return {};
}

kernels::Orientation OrientationOf(const AVStream& stream) {
  DisplayMatrix matrix = {};
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "rotate", nullptr, 0);
  if (int clockwise = 0;
      tag != nullptr && absl::SimpleAtoi(tag->value, &clockwise) && clockwise != 0) {
    av_display_rotation_set(matrix.data(), clockwise);
  } else if (const auto* data =
                 SideData(*stream.codecpar, AV_PKT_DATA_DISPLAYMATRIX, sizeof(matrix))) {
    std::memcpy(matrix.data(), data, sizeof(matrix));
  }
  return OrientationOf(matrix);
}

double StatedDuration(const AVFormatContext& format, const AVStream& stream) {
  const std::string_view container = format.iformat->name;
  if (container.starts_with("mov"))
    return stream.duration > 0 ? static_cast<double>(stream.duration) * av_q2d(stream.time_base)
                               : 0;
  // Matroska's muxers write where a track ends into a tag.
  const AVDictionaryEntry* const tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0);
  int64_t end = 0;
  if (!container.starts_with("matroska") || tag == nullptr ||
      av_parse_time(&end, tag->value, 1) < 0)
    return 0;
  return static_cast<double>(end) / AV_TIME_BASE;
}

}  // namespace

absl::StatusOr<int> ChooseVideoStream(const AVFormatContext& format, int wanted) {
  const auto is_grid = [](const AVStreamGroup* group) {
    return group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID;
  };
  if (wanted < 0 &&
      std::any_of(format.stream_groups, format.stream_groups + format.nb_stream_groups, is_grid))
    return DataLoss("it is a photo made of tiles; read it as an image");
  std::vector<int> videos;
  int best = -1;
  int64_t best_score = -1;
  for (int i = 0; i < static_cast<int>(format.nb_streams); ++i) {
    const AVStream& stream = *format.streams[i];
    if (stream.codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
        (stream.disposition & AV_DISPOSITION_ATTACHED_PIC)) {
      continue;
    }
    if (i == wanted) return i;
    videos.push_back(i);
    const int64_t score = int64_t{stream.codecpar->width} * stream.codecpar->height +
                          (stream.disposition & AV_DISPOSITION_DEFAULT ? 5'000'000 : 0);
    if (score > best_score) {
      best = i;
      best_score = score;
    }
  }
  if (best < 0) return DataLoss("it has no video stream");
  if (wanted < 0) return best;
  return InvalidArgument("stream ", wanted, " is not a video stream; choose from ",
                         absl::StrJoin(videos, ", "));
}

kernels::Orientation OrientationOf(const AVFrame& frame) {
  DisplayMatrix matrix = {};
  const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (data != nullptr && data->size >= sizeof(matrix))
    std::memcpy(matrix.data(), data->data, sizeof(matrix));
  return OrientationOf(matrix);
}

int64_t TimeOfFirstFrame(const AVFormatContext& format, const AVStream& stream, int64_t timestamp) {
  // AVI has no times of showing. FFmpeg's guesses come late by the frames that a decoder holds
  // back.
  const bool is_avi = format.iformat == av_find_input_format("avi");
  if (is_avi && stream.start_time != AV_NOPTS_VALUE) return stream.start_time;
  return timestamp == AV_NOPTS_VALUE ? 0 : timestamp;
}

VideoStream VideoStream::Of(AVFormatContext& format, AVStream& stream) {
  VideoStream result = {.number = stream.index,
                        .container = format.iformat->name,
                        .codec = CodecParametersPtr(Allocated(avcodec_parameters_alloc())),
                        .time_base = stream.time_base,
                        .claimed_rates = {stream.avg_frame_rate, stream.r_frame_rate},
                        .stated_duration = StatedDuration(format, stream),
                        .pixel_aspect = av_guess_sample_aspect_ratio(&format, &stream, nullptr),
                        .orientation = OrientationOf(stream)};
  if (avcodec_parameters_copy(result.codec.get(), stream.codecpar) < 0) throw std::bad_alloc();
  if (const uint8_t* data = SideData(*stream.codecpar, AV_PKT_DATA_FRAME_CROPPING, 16)) {
    for (int64_t side = 0; side < 4; ++side) {
      result.crop[side] =
          static_cast<int>(std::min<int64_t>(AV_RL32(data + 4 * side), limits::kSide));
    }
  }
  return result;
}

}  // namespace framefeed::internal
