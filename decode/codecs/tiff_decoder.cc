#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/codecs/orientation_tags.h"
#include "framefeed/decode/codecs/tiff_colors.h"
#include "framefeed/decode/codecs/tiff_directory.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/internal/images/image_bytes.h"
#include "framefeed/render/scratch.h"

namespace framefeed {
namespace {

using internal::TiffColors;
using internal::TiffField;
using internal::TiffFile;

// The strips or tiles that a TIFF is stored in.
struct Blocks {
  static Blocks Of(const TiffFile& file, Size image) {
    if (TIFFIsTiled(file.get())) {
      return {true, file.Field<uint32_t>(TIFFTAG_TILELENGTH),
              file.Field<uint32_t>(TIFFTAG_TILEWIDTH), TIFFTileRowSize(file.get())};
    }
    const int64_t rows =
        std::min<int64_t>(file.Field<uint32_t>(TIFFTAG_ROWSPERSTRIP), image.height);
    return {false, rows, image.width, TIFFScanlineSize(file.get())};
  }

  // False if it fails, or gives fewer than `rows`.
  bool Read(TIFF* tiff, uint32_t top, uint32_t left, uint16_t plane, int64_t rows,
            uint8_t* samples) const {
    const tmsize_t bytes = (tiled ? height : rows) * row_bytes;
    return bytes ==
           (tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), samples,
                                        bytes)
                  : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), samples, bytes));
  }

  bool tiled;
  int64_t height;
  int64_t width;
  int64_t row_bytes;
};

absl::Status DecodeSamples(const TiffFile& file, const TiffColors& colors, Size size,
                           uint8_t* rgb) {
  const Blocks blocks = Blocks::Of(file, size);
  if (blocks.height < 1 || blocks.width < 1 || blocks.row_bytes < 1) return file.Failure();
  const bool planar = file.Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const int planes = planar ? colors.channels() : 1;
  const int samples_per_pixel = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (blocks.row_bytes > limits::kImageBytes / blocks.height / planes)
    return LimitExceeded("a strip or tile of the TIFF is beyond the limit of ", limits::kImageBytes,
                         " bytes");
  const int64_t plane_bytes = blocks.height * blocks.row_bytes;
  FF_ASSIGN_OR_RETURN(const Tensor scratch, internal::ScratchBytes(planes * plane_bytes));
  uint8_t* const samples = scratch.values<uint8_t>().data();

  std::vector<TiffColors::Samples> channels(colors.channels());
  for (int64_t top = 0; top < size.height; top += blocks.height) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const int64_t rows = std::min(blocks.height, size.height - top);
    for (int64_t left = 0; left < size.width; left += blocks.width) {
      for (int plane = 0; plane < planes; ++plane) {
        if (!blocks.Read(file.get(), top, left, plane, rows, samples + plane * plane_bytes))
          return file.Failure();
      }
      const auto columns = static_cast<int>(std::min(blocks.width, size.width - left));
      for (int64_t y = 0; y < rows; ++y) {
        const uint8_t* const row = samples + y * blocks.row_bytes;
        for (int c = 0; c < colors.channels(); ++c)
          channels[c] = planar ? TiffColors::Samples{row + c * plane_bytes}
                               : TiffColors::Samples{row, c, samples_per_pixel};
        colors.ConvertRow(channels, columns, rgb + 3 * ((top + y) * size.width + left));
      }
    }
  }
  return absl::OkStatus();
}

// For YCbCr, Lab and others that libtiff can convert itself.
absl::Status DecodeByLibrary(const TiffFile& file, Size size, uint8_t* rgb) {
  char reason[1024];
  if (!TIFFRGBAImageOK(file.get(), reason))
    return DataLoss("this kind of TIFF is not supported: ", reason);
  FF_ASSIGN_OR_RETURN(const Tensor scratch,
                      internal::ScratchBytes(int64_t{4} * size.height * size.width));
  const std::span pixels(reinterpret_cast<uint32_t*>(scratch.data()), scratch.bytes() / 4);
  // libtiff allocates this default when it is first asked for, and crashes if that fails while it
  // converts.
  internal::Allocated(file.Field<const float*>(TIFFTAG_REFERENCEBLACKWHITE));
  // Asking for the file's own orientation leaves the rows as they are stored.
  const int as_stored = file.Field<uint16_t>(TIFFTAG_ORIENTATION);
  if (!TIFFReadRGBAImageOriented(file.get(), size.width, size.height, pixels.data(), as_stored,
                                 /*stop_on_error=*/1))
    return file.Failure();
  for (const uint32_t pixel : pixels) {
    *rgb++ = TIFFGetR(pixel);
    *rgb++ = TIFFGetG(pixel);
    *rgb++ = TIFFGetB(pixel);
  }
  return absl::OkStatus();
}

absl::Status CheckSupport(const TiffFile& file) {
  const auto compression = file.Field<uint16_t>(TIFFTAG_COMPRESSION);
  if (!TIFFIsCODECConfigured(compression))
    return DataLoss("the TIFF's compression ", compression, " is not supported");
  const auto format = file.Field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) return absl::OkStatus();
  return DataLoss(
      "its samples are signed or floats, which have no agreed 8-bit form, so it is not supported");
}

// ImageJ, OME and tifffile store the planes of one array as pages, and say so in the first.
bool IsStackOfPages(const TiffFile& file) {
  const char* text = "";
  TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
  const std::string_view description = text;
  return !TIFFLastDirectory(file.get()) &&
         (description.starts_with("ImageJ=") || description.starts_with(R"({"shape":)") ||
          absl::StrContains(description, "<OME"));
}

// A picture has three channels, and no band may be lost unasked.
absl::Status CheckBands(const TiffFile& file, const TiffColors& colors, ImageOptions::Alpha alpha) {
  const int bands = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const bool is_grey = colors.channels() < 3;
  if (is_grey && IsStackOfPages(file))
    return DataLoss(
        "a TIFF whose pages are the bands or slices of one picture is not supported; save those "
        "that you want as one grey or RGB picture");
  if (bands == colors.channels() || (!is_grey && alpha == ImageOptions::Alpha::kDrop))
    return absl::OkStatus();
  return DataLoss("a TIFF of ", bands, " bands is not supported; ",
                  is_grey ? "save the one or three that you want as a picture of their own"
                          : "to take only its colours, set alpha to drop");
}

// A file of several pages gives its first.
class TiffDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return absl::StrCat("tiff ", TIFFLIB_VERSION); }

  bool Recognizes(std::string_view start) const override {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                              start.substr(0, 4)) > 0;
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    internal::FieldReader file(source);
    const auto field = [&](int tag) { return FindTiffField(file, 0, tag).value_or(TiffField()); };
    ImageHeader header = {.height = field(TiffField::kHeight).value,
                          .width = field(TiffField::kWidth).value,
                          .oriented_by = ImageHeader::OrientedBy::kFormat};
    const TiffField xmp = field(TiffField::kXmp);
    internal::OrientationTags{.exif_start = 0, .xmp_start = xmp.offset, .xmp_size = xmp.count}
        .ReadInto(header, file);
    FF_RETURN_IF_ERROR(file.status());
    return header;
  }

  absl::Status Decode(std::span<char> bytes, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const TiffFile file(bytes);
    FF_ASSIGN_OR_RETURN(const auto colors, ColorsOf(file, bytes, request));
    FF_RETURN_IF_ERROR(colors ? DecodeSamples(file, *colors, request.size, rgb)
                              : DecodeByLibrary(file, request.size, rgb));
    // Some codecs report damage and go on with made-up rows.
    if (!file.error().empty()) return file.Failure();
    if (request.options.refuse_doubtful && !file.warning().empty())
      return DataLoss("libtiff warns: ", file.warning());
    return absl::OkStatus();
  }

  absl::StatusOr<LabelSamples> DecodeLabels(std::span<char> bytes, Size size,
                                            uint8_t* rgb) const override {
    const TiffFile file(bytes);
    const ImageRequest request = {.options = {.alpha = ImageOptions::Alpha::kDrop}, .size = size};
    FF_ASSIGN_OR_RETURN(auto colors, ColorsOf(file, bytes, request));
    if (!colors || colors->channels() == 2)
      return DataLoss("a TIFF is supported as a mask only with a palette, as RGB or as plain grey");
    const LabelSamples samples = colors->UseValues(file);
    FF_RETURN_IF_ERROR(DecodeSamples(file, *colors, size, rgb));
    if (!file.error().empty()) return file.Failure();
    return samples;
  }

 private:
  // Nothing for a kind that only libtiff can convert.
  static absl::StatusOr<std::optional<TiffColors>> ColorsOf(const TiffFile& file,
                                                            std::span<const char> bytes,
                                                            const ImageRequest& request) {
    if (file.get() == nullptr) return file.Failure();
    if (std::cmp_not_equal(file.Field<uint32_t>(TIFFTAG_IMAGELENGTH), request.size.height) ||
        std::cmp_not_equal(file.Field<uint32_t>(TIFFTAG_IMAGEWIDTH), request.size.width))
      return DataLoss("the TIFF is not of the size that its header gives");
    FF_RETURN_IF_ERROR(CheckSupport(file));
    auto colors = TiffColors::Of(file, DeclaresExtraSamples(bytes), request.options);
    if (colors) FF_RETURN_IF_ERROR(CheckBands(file, *colors, request.options.alpha));
    return colors;
  }

  // libtiff makes the tag up where it is missing.
  static bool DeclaresExtraSamples(std::span<const char> bytes) {
    const auto source = MemorySource("", {bytes.data(), bytes.size()}, nullptr);
    internal::FieldReader file(*source);
    return FindTiffField(file, 0, TiffField::kExtraSamples).has_value();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new TiffDecoder);

}  // namespace
}  // namespace framefeed
