#include <memory>
#include <string>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/interleaved_pixels.h"
#include "framefeed/decode/codecs/orientation_tags.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/render/scratch.h"
#include "webp/decode.h"
#include "webp/demux.h"

namespace framefeed {
namespace {

absl::Status Damaged() { return DataLoss("the WebP image is damaged or cut short"); }

// libwebp finds the metadata only in a file that is wholly in memory.
ImageHeader HeaderOf(internal::FieldReader& file) {
  if (file.Matches(12, "VP8 ")) return {file.Little(28, 2) & 0x3FFF, file.Little(26, 2) & 0x3FFF};
  if (file.Matches(12, "VP8L")) {
    const int64_t sides = file.Little(21, 4);
    return {(sides >> 14 & 0x3FFF) + 1, (sides & 0x3FFF) + 1};
  }
  ImageHeader header = {file.Little(27, 3) + 1, file.Little(24, 3) + 1};
  const bool has_metadata = (file.Byte(20) & 0xC) != 0;
  internal::OrientationTags tags;
  for (int64_t at = 12; has_metadata && file.ok() && at + 8 <= file.size();
       at += 8 + (file.Little(at + 4, 4) + 1) / 2 * 2) {
    if (file.Matches(at, "EXIF")) tags.exif_start = at + 8;
    if (file.Matches(at, "XMP ")) {
      tags.xmp_start = at + 8;
      tags.xmp_size = file.Little(at + 4, 4);
    }
  }
  tags.ReadInto(header, file);
  return header;
}

absl::Status DecodeFirstFrame(const WebPData& file, const ImageRequest& request, uint8_t* rgb) {
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&file, nullptr), WebPAnimDecoderDelete);
  uint8_t* rgba = nullptr;
  int milliseconds = 0;
  if (!decoder || WebPAnimDecoderGetNext(decoder.get(), &rgba, &milliseconds) == 0)
    return Damaged();
  internal::CopyRegion({rgba, int64_t{4} * request.size.width, 4}, request, rgb);
  return absl::OkStatus();
}

absl::Status DecodeWithAlpha(const WebPData& file, const ImageRequest& request, uint8_t* rgb) {
  const auto [height, width] = request.size;
  FF_ASSIGN_OR_RETURN(const Tensor scratch, internal::Scratch(DType::kUint8, {height, width, 4}));
  const std::span rgba = scratch.values<uint8_t>();
  if (WebPDecodeRGBAInto(file.bytes, file.size, rgba.data(), rgba.size(), 4 * width) == nullptr)
    return Damaged();
  internal::CopyRegion({rgba.data(), int64_t{4} * width, 4}, request, rgb);
  return absl::OkStatus();
}

// An animation gives its first frame.
class WebpDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return absl::StrCat("webp ", WebPGetDecoderVersion()); }

  bool Recognizes(std::string_view start) const override {
    return start.size() >= 16 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    internal::FieldReader file(source);
    const ImageHeader header = HeaderOf(file);
    FF_RETURN_IF_ERROR(file.status());
    return header;
  }

  absl::Status Decode(std::span<char> bytes, const ImageRequest& asked,
                      uint8_t* rgb) const override {
    const WebPData file = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.bytes, file.size, &features) != VP8_STATUS_OK) return Damaged();
    if (Size{features.height, features.width} != asked.size)
      return DataLoss("the WebP image is not of the size that its header gave");
    ImageRequest request = asked;
    // As in Pillow, what a frame leaves uncovered is black unless the file says that it has alpha.
    if (features.has_alpha == 0) request.options.alpha = ImageOptions::Alpha::kDrop;
    if (features.has_animation != 0) return DecodeFirstFrame(file, request, rgb);
    if (request.options.alpha != ImageOptions::Alpha::kDrop)
      return DecodeWithAlpha(file, request, rgb);
    const int stride = 3 * features.width;
    const size_t room = static_cast<size_t>(stride) * features.height;
    return WebPDecodeRGBInto(file.bytes, file.size, rgb, room, stride) ? absl::OkStatus()
                                                                       : Damaged();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new WebpDecoder);

}  // namespace
}  // namespace framefeed
