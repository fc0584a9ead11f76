#include <memory>
#include <string>

#include "avif/avif.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/heif_header.h"
#include "framefeed/decode/codecs/interleaved_pixels.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/render/scratch.h"

namespace framefeed {
namespace {

absl::Status Checked(avifResult result) {
  if (result == AVIF_RESULT_OK) return absl::OkStatus();
  if (result == AVIF_RESULT_OUT_OF_MEMORY) return internal::OutOfMemory();
  return DataLoss("the AVIF is damaged, or of a kind that is not supported: ",
                  avifResultToString(result));
}

// libavif forgets the order of a file's crops, turns and mirrorings, so they are read here.
absl::StatusOr<internal::HeifHeader> HeaderOf(const ByteSource& source) {
  internal::FieldReader file(source);
  const internal::HeifItems items(file);
  const internal::HeifHeader header = ReadHeifHeader(items, items.main());
  FF_RETURN_IF_ERROR(file.status());
  if (header.coded != Size())
    FF_RETURN_IF_ERROR(CheckFrameSize(header.coded.height, header.coded.width));
  return header;
}

absl::Status ToRgb(const avifImage& image, const Rect& crop, const ImageRequest& request,
                   uint8_t* rgb) {
  const Size coded = {static_cast<int>(image.height), static_cast<int>(image.width)};
  const int channels = image.alphaPlane != nullptr ? 4 : 3;
  avifRGBImage converted;
  avifRGBImageSetDefaults(&converted, &image);
  converted.depth = 8;
  converted.format = channels == 4 ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  converted.rowBytes = channels * coded.width;
  if (channels == 3 && coded == request.size) {
    converted.pixels = rgb;
    return Checked(avifImageYUVToRGB(&image, &converted));
  }
  FF_ASSIGN_OR_RETURN(const Tensor scratch,
                      internal::Scratch(DType::kUint8, {coded.height, coded.width, channels}));
  converted.pixels = scratch.values<uint8_t>().data();
  FF_RETURN_IF_ERROR(Checked(avifImageYUVToRGB(&image, &converted)));
  const int64_t corner = (int64_t{crop.top} * coded.width + crop.left) * channels;
  internal::CopyRegion({converted.pixels + corner, converted.rowBytes, channels}, request, rgb);
  return absl::OkStatus();
}

// An animation gives its first frame.
class AvifDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return absl::StrCat("avif ", avifVersion()); }

  bool Recognizes(std::string_view start) const override {
    return internal::HeifKindOf(start) == internal::HeifKind::kAvif;
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const internal::HeifHeader header, HeaderOf(source));
    return ImageHeader{header.crop.height, header.crop.width, header.orientation};
  }

  absl::Status Decode(std::span<char> bytes, const ImageRequest& request,
                      uint8_t* rgb) const override {
    FF_ASSIGN_OR_RETURN(const internal::HeifHeader header,
                        HeaderOf(*MemorySource("", {bytes.data(), bytes.size()}, nullptr)));
    const std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)> decoder(
        internal::Allocated(avifDecoderCreate()), avifDecoderDestroy);
    // Many encoders have written files that break the rules which libavif can enforce.
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->ignoreExif = decoder->ignoreXMP = AVIF_TRUE;
    FF_RETURN_IF_ERROR(Checked(avifDecoderSetIOMemory(
        decoder.get(), reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size())));
    // The size is checked before pixels are allocated, and again as a frame may change it.
    for (const auto step : {avifDecoderParse, avifDecoderNextImage}) {
      FF_RETURN_IF_ERROR(Checked(step(decoder.get())));
      const avifImage& image = *decoder->image;
      if (Size{static_cast<int>(image.height), static_cast<int>(image.width)} != header.coded ||
          header.crop.size() != request.size)
        return DataLoss("the AVIF is not of the size that its header gave");
    }
    return ToRgb(*decoder->image, header.crop, request, rgb);
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new AvifDecoder);

}  // namespace
}  // namespace framefeed
