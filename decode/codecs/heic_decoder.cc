#include <algorithm>
#include <map>
#include <ranges>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/codecs/heif_header.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/internal/decoder.h"
#include "framefeed/decode/internal/demuxer.h"
#include "framefeed/decode/internal/frame_converter.h"
#include "framefeed/decode/internal/image_bytes.h"
#include "framefeed/render/scratch.h"

namespace framefeed {
namespace {

using internal::Decoder;
using internal::HeifHeader;

Rect Overlap(const Rect& a, const Rect& b) {
  const int top = std::max(a.top, b.top);
  const int left = std::max(a.left, b.left);
  return {top, left, std::min(a.top + a.height, b.top + b.height) - top,
          std::min(a.left + a.width, b.left + b.width) - left};
}

// Where the streams of the main image lie in it, by their numbers. Phones store a grid of tiles.
std::multimap<int, Rect> TilesOf(const AVFormatContext& format) {
  std::multimap<int, Rect> tiles;
  const auto add = [&](const AVStream& stream, int top, int left) {
    tiles.emplace(stream.index, Rect{top, left, stream.codecpar->height, stream.codecpar->width});
  };
  for (const AVStreamGroup* group : std::span(format.stream_groups, format.nb_stream_groups)) {
    if (group->type != AV_STREAM_GROUP_PARAMS_TILE_GRID ||
        !(group->disposition & AV_DISPOSITION_DEFAULT))
      continue;
    const AVStreamGroupTileGrid& grid = *group->params.tile_grid;
    for (const auto& tile : std::span(grid.offsets, grid.nb_tiles))
      add(*group->streams[tile.idx], tile.vertical, tile.horizontal);
  }
  for (const AVStream* stream : std::span(format.streams, format.nb_streams)) {
    if (tiles.empty() && (stream->disposition & AV_DISPOSITION_DEFAULT)) add(*stream, 0, 0);
  }
  return tiles;
}

absl::StatusOr<internal::FramePtr> DecodeTile(const AVStream& stream, AVPacket& packet,
                                              const HeifHeader& header) {
  FF_ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(*stream.codecpar, stream.time_base, 1));
  internal::FramePtr frame = internal::NewFrame();
  const bool taken = !(packet.flags & AV_PKT_FLAG_CORRUPT) && decoder.Send(packet, 0);
  decoder.Drain();
  if (!taken || decoder.Receive(*frame) != Decoder::Output::kFrame || Decoder::IsDamaged(*frame))
    return DataLoss("the HEIC is damaged or cut short");
  // The container's tags overrule the codec's.
  if (header.colors) {
    frame->colorspace = static_cast<AVColorSpace>(header.colors->matrix);
    frame->color_range = header.colors->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  }
  return frame;
}

// Writes `part` of a tile to `rgb`, whose rows are `stride` bytes apart.
absl::Status PaintTile(const AVFrame& tile, const Rect& part, uint8_t* rgb, int64_t stride) {
  if (part.top + part.height > tile.height || part.left + part.width > tile.width)
    return DataLoss("the HEIC is not of the size that its header gives");
  const internal::VideoFile file = {.visible_size = {tile.height, tile.width}};
  const PixelRecipe whole = PixelRecipe::Identity(file.visible_size, DType::kUint8);
  FF_ASSIGN_OR_RETURN(const Tensor pixels,
                      internal::ScratchBytes(int64_t{3} * tile.height * tile.width));
  const FrameTarget target = {.recipe = &whole, .buffer = {pixels.data()}};
  FF_RETURN_IF_ERROR(internal::FrameConverter(file, /*tone_map=*/false).Render(tile, {&target, 1}));
  for (int64_t y = 0; y < part.height; ++y)
    std::copy_n(&pixels.values<uint8_t>()[3 * ((part.top + y) * tile.width + part.left)],
                3 * part.width, rgb + y * stride);
  return absl::OkStatus();
}

class HeicDecoder final : public ImageDecoder {
 public:
  bool Recognizes(std::string_view start) const override {
    return internal::HeifKindOf(start) == internal::HeifKind::kHeic;
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const HeifHeader header, HeaderOf(source));
    return ImageHeader{.height = header.crop ? header.crop->height : header.image.height,
                       .width = header.crop ? header.crop->width : header.image.width,
                       .orientation = header.image.orientation,
                       .oriented_by = ImageHeader::OrientedBy::kFormat};
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const auto source = MemorySource("", {file.data(), file.size()}, nullptr);
    FF_ASSIGN_OR_RETURN(const HeifHeader header, HeaderOf(*source));
    if (header.has_alpha && request.options.alpha != ImageOptions::Alpha::kDrop)
      return DataLoss("the alpha of a HEIC is not supported; set alpha to drop");
    FF_ASSIGN_OR_RETURN(const auto demuxer, internal::Demuxer::Open(source, AVMEDIA_TYPE_VIDEO));
    AVFormatContext& format = demuxer->format();
    const std::multimap<int, Rect> tiles = TilesOf(format);
    if (tiles.empty()) return DataLoss("this kind of HEIC is not supported");

    const Rect crop = header.crop.value_or(Rect());
    const Rect wanted = {crop.top + request.region.top, crop.left + request.region.left,
                         request.region.height, request.region.width};
    const int64_t stride = int64_t{3} * request.size.width;
    int64_t missing_pixels = int64_t{wanted.height} * wanted.width;
    const internal::PacketPtr packet = internal::NewPacket();
    for (; missing_pixels > 0 && av_read_frame(&format, packet.get()) >= 0;
         av_packet_unref(packet.get())) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const auto [first, end] = tiles.equal_range(packet->stream_index);
      for (const auto& [stream, tile] : std::ranges::subrange(first, end)) {
        const Rect part = Overlap(tile, wanted);
        if (part.height <= 0 || part.width <= 0) continue;
        FF_ASSIGN_OR_RETURN(const auto frame, DecodeTile(*format.streams[stream], *packet, header));
        uint8_t* const corner =
            rgb + (part.top - crop.top) * stride + int64_t{3} * (part.left - crop.left);
        FF_RETURN_IF_ERROR(
            PaintTile(*frame, {part.top - tile.top, part.left - tile.left, part.height, part.width},
                      corner, stride));
        missing_pixels -= int64_t{part.height} * part.width;
      }
    }
    return missing_pixels == 0 ? absl::OkStatus()
                               : DataLoss("the HEIC is cut short, or its tiles do not cover it");
  }

 private:
  static absl::StatusOr<HeifHeader> HeaderOf(const ByteSource& source) {
    internal::FieldReader file(source);
    const HeifHeader header = internal::ReadHeifHeader(file);
    FF_RETURN_IF_ERROR(file.status());
    return header;
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new HeicDecoder);

}  // namespace
}  // namespace framefeed
