#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/codecs/orientation_tags.h"
#include "framefeed/decode/codecs/tiff_bands.h"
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

// Takes some pixels of a row, the first of which has this number in the image.
using RowTaker = absl::FunctionRef<absl::Status(std::span<const TiffColors::Samples> channels,
                                                int count, int64_t first_pixel)>;

// Gives the first `channel_count` channels of every strip or tile that touches `region`.
absl::Status ReadRows(const TiffFile& file, int channel_count, Size size, const Rect& region,
                      RowTaker take) {
  const Blocks blocks = Blocks::Of(file, size);
  if (blocks.height < 1 || blocks.width < 1 || blocks.row_bytes < 1) return file.Failure();
  const bool planar = file.Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const int planes = planar ? channel_count : 1;
  const int samples_per_pixel = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (blocks.row_bytes > limits::kImageBytes / blocks.height / planes)
    return LimitExceeded("a strip or tile of the TIFF is beyond the limit of ", limits::kImageBytes,
                         " bytes");
  const int64_t plane_bytes = blocks.height * blocks.row_bytes;
  FF_ASSIGN_OR_RETURN(const Tensor scratch, internal::ScratchBytes(planes * plane_bytes));
  uint8_t* const samples = scratch.values<uint8_t>().data();

  std::vector<TiffColors::Samples> channels(channel_count);
  for (int64_t top = 0; top < size.height; top += blocks.height) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const int64_t rows = std::min(blocks.height, size.height - top);
    for (int64_t left = 0; left < size.width; left += blocks.width) {
      if (top >= region.top + region.height || top + rows <= region.top ||
          left >= region.left + region.width || left + blocks.width <= region.left)
        continue;
      for (int plane = 0; plane < planes; ++plane) {
        if (!blocks.Read(file.get(), top, left, plane, rows, samples + plane * plane_bytes))
          return file.Failure();
      }
      const auto columns = static_cast<int>(std::min(blocks.width, size.width - left));
      for (int64_t y = 0; y < rows; ++y) {
        const uint8_t* const row = samples + y * blocks.row_bytes;
        for (int c = 0; c < channel_count; ++c)
          channels[c] = planar ? TiffColors::Samples{row + c * plane_bytes}
                               : TiffColors::Samples{row, c, samples_per_pixel};
        FF_RETURN_IF_ERROR(take(channels, columns, (top + y) * size.width + left));
      }
    }
  }
  return absl::OkStatus();
}

template <typename Level>
absl::Status DecodeSamples(const TiffFile& file, const TiffColors& colors, Size size, Level* rgb) {
  return ReadRows(file, colors.channels(), size, internal::Whole(size),
                  [&](std::span<const TiffColors::Samples> channels, int count, int64_t first) {
                    colors.ConvertRow(channels, count, rgb + 3 * first);
                    return absl::OkStatus();
                  });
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

absl::Status CheckOpened(const TiffFile& file, Size size) {
  if (file.get() == nullptr) return file.Failure();
  if (std::cmp_not_equal(file.Field<uint32_t>(TIFFTAG_IMAGELENGTH), size.height) ||
      std::cmp_not_equal(file.Field<uint32_t>(TIFFTAG_IMAGEWIDTH), size.width))
    return DataLoss("the TIFF is not of the size that its header gives");
  const auto compression = file.Field<uint16_t>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression)) return absl::OkStatus();
  return DataLoss("the TIFF's compression ", compression, " is not supported");
}

// Some codecs report damage and go on with made-up rows.
absl::Status CheckDecoded(const TiffFile& file, const ImageOptions& options) {
  if (!file.error().empty()) return file.Failure();
  if (options.refuse_doubtful && !file.warning().empty())
    return DataLoss("libtiff warns: ", file.warning());
  return absl::OkStatus();
}

constexpr char kUseMode[] = "Images, Segmentation and read_image keep them with mode: auto";

absl::Status CheckIsUnsigned(const TiffFile& file) {
  const auto format = file.Field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) return absl::OkStatus();
  if (format != SAMPLEFORMAT_INT && format != SAMPLEFORMAT_IEEEFP)
    return DataLoss("a TIFF of complex numbers is not supported");
  return DataLoss("its samples are signed or floats, so it is not supported as 8-bit RGB; ",
                  kUseMode);
}

// ImageJ, OME and tifffile store the planes of one array as pages, and say so in the first.
absl::Status CheckIsNoStack(const TiffFile& file) {
  const char* text = "";
  TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
  const std::string_view description = text;
  const bool is_array = description.starts_with("ImageJ=") ||
                        description.starts_with(R"({"shape":)") ||
                        absl::StrContains(description, "<OME");
  if (!is_array || TIFFLastDirectory(file.get())) return absl::OkStatus();
  return DataLoss(
      "a TIFF whose pages are the bands or slices of one picture is not supported; save those "
      "that you want as the bands of one page, or as a .npy file");
}

// RGB has three channels, and no band may be lost unasked.
absl::Status CheckBands(const TiffFile& file, const TiffColors& colors, ImageOptions::Alpha alpha) {
  const int bands = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  const bool is_grey = colors.channels() < 3;
  if (is_grey) FF_RETURN_IF_ERROR(CheckIsNoStack(file));
  if (bands == colors.channels() || (!is_grey && alpha == ImageOptions::Alpha::kDrop))
    return absl::OkStatus();
  return DataLoss("a TIFF of ", bands, " bands is not supported as RGB; ", kUseMode,
                  is_grey ? "" : "; to take only its colours, set alpha to drop");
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
                          .oriented_by = ImageHeader::OrientedBy::kFormat,
                          .stored = internal::TiffBands(file).stored()};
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
    return CheckDecoded(file, request.options);
  }

  absl::Status DecodeDeep(std::span<char> bytes, const ImageRequest& request,
                          uint16_t* rgb) const override {
    const TiffFile file(bytes);
    FF_ASSIGN_OR_RETURN(const auto colors, ColorsOf(file, bytes, request));
    if (!colors || !colors->CanBeDeep()) return ImageDecoder::DecodeDeep(bytes, request, rgb);
    FF_RETURN_IF_ERROR(DecodeSamples(file, *colors, request.size, rgb));
    return CheckDecoded(file, request.options);
  }

  absl::Status DecodeStored(std::span<char> bytes, const ImageRequest& request,
                            const Tensor& samples) const override {
    const auto source = MemorySource("", {bytes.data(), bytes.size()}, nullptr);
    internal::FieldReader directory(*source);
    const internal::TiffBands bands(directory);
    const TiffFile file(bytes);
    FF_RETURN_IF_ERROR(CheckOpened(file, request.size));
    const auto count = static_cast<int>(samples.shape()[2]);
    if (!bands.Describes(file) || bands.stored().channels != count ||
        bands.stored().dtype != samples.dtype())
      return ImageDecoder::DecodeStored(bytes, request, samples);
    if (file.Field<uint16_t>(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_RGB)
      FF_RETURN_IF_ERROR(CheckIsNoStack(file));
    const int64_t pixel_bytes = int64_t{count} * ElementSize(samples.dtype());
    FF_RETURN_IF_ERROR(
        ReadRows(file, count, request.size, request.region,
                 [&](std::span<const TiffColors::Samples> channels, int pixels, int64_t first) {
                   return bands.ConvertRow(channels, pixels, samples.data() + first * pixel_bytes);
                 }));
    return CheckDecoded(file, request.options);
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
    FF_RETURN_IF_ERROR(CheckOpened(file, request.size));
    FF_RETURN_IF_ERROR(CheckIsUnsigned(file));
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
