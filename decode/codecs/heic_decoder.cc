#include <algorithm>
#include <functional>
#include <optional>
#include <string>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/codecs/heif_header.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/decode/internal/video/frame_converter.h"
#include "framefeed/render/scratch.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace framefeed {
namespace {

using internal::Decoder;
using internal::HeifHeader;
using internal::HeifItems;

// The container's tags overrule the codec's.
void Tag(const HeifHeader& header, AVFrame& frame) {
  if (!header.colors) return;
  // A matrix that has no name counts as unspecified, as it does in FFmpeg's demuxer.
  const int matrix = header.colors->matrix;
  frame.colorspace =
      matrix < AVCOL_SPC_NB ? static_cast<AVColorSpace>(matrix) : AVCOL_SPC_UNSPECIFIED;
  frame.color_range = header.colors->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

// The coded pictures of a HEIC. FFmpeg only decodes them, because its demuxer refuses much that
// HEIF allows.
class Tiles {
 public:
  // Gets a tile, the part of it that is wanted, and where that part lies in the wanted rectangle.
  using Paint = std::function<absl::Status(AVFrame& tile, const Rect& part, int top, int left)>;

  Tiles(const HeifItems& items, std::string_view bytes) : items_(items), bytes_(bytes) {}

  // Decodes those of the picture `id` that `wanted` touches. Phones store a grid of them.
  absl::Status ForEach(int64_t id, const Rect& wanted, const Paint& paint) const {
    const bool is_grid = items_.TypeOf(id) == "grid";
    const std::vector<int64_t> tiles = is_grid ? items_.InputsOf(id) : std::vector{id};
    int64_t columns = 1;
    if (is_grid) {
      FF_ASSIGN_OR_RETURN(const std::string grid, items_.DataOf(id, bytes_));
      if (grid.size() < 8 || tiles.empty()) return DataLoss("the HEIC's grid has no tiles");
      columns = static_cast<uint8_t>(grid[3]) + 1;
    }
    const Size size = ReadHeifHeader(items_, tiles[0]).coded;
    FF_RETURN_IF_ERROR(CheckFrameSize(size.height, size.width));
    int64_t missing_pixels = int64_t{wanted.height} * wanted.width;
    for (int64_t i = 0; i < std::ssize(tiles); ++i) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      if (i / columns * size.height >= wanted.top + wanted.height) break;
      const Rect place = {static_cast<int>(i / columns * size.height),
                          static_cast<int>(i % columns * size.width), size.height, size.width};
      const Rect seen = internal::Overlap(place, wanted);
      if (seen.height <= 0 || seen.width <= 0) continue;
      FF_ASSIGN_OR_RETURN(const internal::FramePtr frame, Decode(tiles[i]));
      const Rect part = {seen.top - place.top, seen.left - place.left, seen.height, seen.width};
      if (!internal::LiesInside(part, {frame->height, frame->width}))
        return DataLoss("the HEIC is not of the size that its header gives");
      FF_RETURN_IF_ERROR(paint(*frame, part, seen.top - wanted.top, seen.left - wanted.left));
      missing_pixels -= int64_t{seen.height} * seen.width;
    }
    return missing_pixels == 0 ? absl::OkStatus() : DataLoss("the HEIC's tiles do not cover it");
  }

 private:
  absl::StatusOr<internal::FramePtr> Decode(int64_t id) const {
    if (items_.TypeOf(id) != "hvc1")
      return DataLoss("a HEIC whose picture is of the type '", items_.TypeOf(id),
                      "' is not supported");
    const HeifHeader header = ReadHeifHeader(items_, id);
    const internal::Box& box = header.hevc_header;
    if (box.type.empty() || box.end < box.start || box.end > std::ssize(bytes_))
      return DataLoss("the HEIC lacks its codec's header");
    // The decoder makes a padded copy of these bytes.
    std::string extradata(bytes_.substr(box.start, box.end - box.start));
    const internal::CodecParametersPtr owner(internal::Allocated(avcodec_parameters_alloc()));
    AVCodecParameters codec = *owner;
    codec.codec_type = AVMEDIA_TYPE_VIDEO;
    codec.codec_id = AV_CODEC_ID_HEVC;
    codec.extradata = reinterpret_cast<uint8_t*>(extradata.data());
    codec.extradata_size = static_cast<int>(extradata.size());
    internal::QuietenFfmpeg();
    FF_ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(codec, {1, 1}, 1));

    FF_ASSIGN_OR_RETURN(const std::string data, items_.DataOf(id, bytes_));
    const internal::PacketPtr packet = internal::NewPacket();
    if (av_new_packet(packet.get(), static_cast<int>(data.size())) < 0)
      return internal::OutOfMemory();
    std::ranges::copy(data, packet->data);
    internal::FramePtr frame = internal::NewFrame();
    const bool taken = decoder.Send(*packet, 0);
    decoder.Drain();
    if (!taken || decoder.Receive(*frame) != Decoder::Output::kFrame || Decoder::IsDamaged(*frame))
      return DataLoss("the HEIC is damaged or cut short");
    Tag(header, *frame);
    return frame;
  }

  const HeifItems& items_;
  std::string_view bytes_;
};

// Writes `part` of a tile to `rgb`, whose rows are `stride` bytes apart.
absl::Status PaintColors(const AVFrame& tile, const Rect& part, uint8_t* rgb, int64_t stride) {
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

// Applies `part` of a tile of alpha, which is its luma, to the colours at `rgb`.
void PaintAlpha(const AVFrame& tile, const Rect& part, bool premultiplied, ImageOptions::Alpha rule,
                uint8_t* rgb, int64_t stride) {
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(tile.format));
  const int bits = layout->comp[0].depth;
  for (int64_t y = 0; y < part.height; ++y) {
    const uint8_t* const row = tile.data[0] + (part.top + y) * tile.linesize[0];
    uint8_t* level = rgb + y * stride;
    for (int x = part.left; x < part.left + part.width; ++x) {
      const int alpha =
          bits == 8 ? row[x] : reinterpret_cast<const uint16_t*>(row)[x] >> (bits - 8);
      for (int c = 0; c < 3; ++c, ++level) {
        const int straight =
            premultiplied && alpha > 0 ? std::min(*level * 255 / alpha, 255) : *level;
        *level = internal::Flatten(straight, alpha, rule);
      }
    }
  }
}

class HeicDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return absl::StrCat("avcodec ", avcodec_version()); }

  bool Recognizes(std::string_view start) const override {
    return internal::HeifKindOf(start) == internal::HeifKind::kHeic;
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    internal::FieldReader file(source);
    const HeifItems items(file);
    const HeifHeader header = ReadHeifHeader(items, items.main());
    FF_RETURN_IF_ERROR(file.status());
    return ImageHeader{.height = header.crop.height,
                       .width = header.crop.width,
                       .orientation = header.orientation,
                       .oriented_by = ImageHeader::OrientedBy::kFormat};
  }

  absl::Status Decode(std::span<char> bytes, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const auto source = MemorySource("", {bytes.data(), bytes.size()}, nullptr);
    internal::FieldReader file(*source);
    const HeifItems items(file);
    const HeifHeader header = ReadHeifHeader(items, items.main());
    FF_RETURN_IF_ERROR(file.status());
    if (header.crop.size() != request.size)
      return DataLoss("the HEIC's size changed after it was opened");
    const Rect& region = request.region;
    const Rect wanted = {header.crop.top + region.top, header.crop.left + region.left,
                         region.height, region.width};
    const int64_t stride = int64_t{3} * request.size.width;
    const auto corner = [&](int top, int left) {
      return rgb + (region.top + top) * stride + int64_t{3} * (region.left + left);
    };
    const Tiles tiles(items, {bytes.data(), bytes.size()});
    FF_RETURN_IF_ERROR(
        tiles.ForEach(items.main(), wanted, [&](AVFrame& tile, const Rect& part, int y, int x) {
          Tag(header, tile);
          return PaintColors(tile, part, corner(y, x), stride);
        }));

    const std::optional<int64_t> alpha = items.AlphaOf(items.main());
    const bool premultiplied = items.IsPremultiplied(items.main());
    if (request.options.alpha == ImageOptions::Alpha::kDrop && !(alpha && premultiplied))
      return absl::OkStatus();
    const auto has_alpha = [&](int64_t tile) { return items.AlphaOf(tile).has_value(); };
    const bool is_odd = alpha ? !Covers(ReadHeifHeader(items, *alpha), header)
                              : std::ranges::any_of(items.InputsOf(items.main()), has_alpha);
    if (is_odd)
      return DataLoss(
          "a HEIC whose alpha has another size than its picture is not supported; set alpha to "
          "drop");
    if (!alpha) return absl::OkStatus();
    return tiles.ForEach(*alpha, wanted, [&](AVFrame& tile, const Rect& part, int y, int x) {
      PaintAlpha(tile, part, premultiplied, request.options.alpha, corner(y, x), stride);
      return absl::OkStatus();
    });
  }

 private:
  // Encoders pad a picture and its alpha each in their own way, and crop that off again.
  static bool Covers(const HeifHeader& alpha, const HeifHeader& picture) {
    return alpha.coded == picture.coded || alpha.crop == picture.crop;
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new HeicDecoder);

}  // namespace
}  // namespace framefeed
