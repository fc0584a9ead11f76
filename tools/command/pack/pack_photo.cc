#include "framefeed/tools/command/pack/pack_photo.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_format.h"
#include "framefeed/core/data/short_side.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/io/location.h"
#include "jpeglib.h"

namespace framefeed::command {

namespace {

// Its state lies in members, as a local variable would not survive libjpeg's longjmp.
class JpegEncoder {
 public:
  JpegEncoder() = default;
  JpegEncoder(const JpegEncoder&) = delete;
  JpegEncoder& operator=(const JpegEncoder&) = delete;
  ~JpegEncoder() { jpeg_destroy_compress(&jpeg_); }

  // From uint8 (H, W, 3). It may be called once.
  absl::StatusOr<std::string> Encode(const Tensor& rgb, Size size, int quality) {
    if (std::max(size.height, size.width) > JPEG_MAX_DIMENSION)
      return LimitExceeded("a JPEG cannot have a side of more than ", JPEG_MAX_DIMENSION);
    // This is libjpeg-turbo's bound for any picture, so the library never replaces the buffer.
    std::string file(size_t{6} * (size.height + 7) * (size.width + 7) + 2048, '\0');
    buffer_ = reinterpret_cast<unsigned char*>(file.data());
    length_ = file.size();
    // With valid arguments, only memory can fail.
    if (!Run(reinterpret_cast<JSAMPLE*>(rgb.data()), size, quality)) throw std::bad_alloc();
    return std::string(reinterpret_cast<const char*>(buffer_), length_);
  }

 private:
  bool Run(JSAMPLE* rgb, Size size, int quality) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(static_cast<JpegEncoder*>(jpeg->client_data)->exit_, 1);
    };
    if (setjmp(exit_) != 0) return false;
    jpeg_create_compress(&jpeg_);
    jpeg_mem_dest(&jpeg_, &buffer_, &length_);
    jpeg_.image_height = size.height;
    jpeg_.image_width = size.width;
    jpeg_.input_components = 3;
    jpeg_.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, quality, /*force_baseline=*/TRUE);
    // A shrunk photo has colour detail down to its pixels, so chroma keeps their size.
    jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    jpeg_.optimize_coding = TRUE;
    jpeg_start_compress(&jpeg_, /*write_all_tables=*/TRUE);
    while (jpeg_.next_scanline < jpeg_.image_height) {
      JSAMPROW row = rgb + int64_t{3} * size.width * jpeg_.next_scanline;
      jpeg_write_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_compress(&jpeg_);
    return true;
  }

  jpeg_compress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  std::jmp_buf exit_ = {};
  unsigned char* buffer_ = nullptr;
  unsigned long length_ = 0;
};

absl::StatusOr<std::string> ShrunkJpeg(Picture picture, const PackSettings& settings) {
  FF_ASSIGN_OR_RETURN(const Size size,
                      internal::WithShortSide(picture.size(), settings.short_side));
  std::ignore = picture.TryResize(size, Filter::kAntialiasLinear);  // A first resize folds.
  FF_ASSIGN_OR_RETURN(const Tensor rgb, picture.Render());
  return JpegEncoder().Encode(rgb, size, settings.jpeg_quality);
}

// Readers tell an image's format by its content, so any extension of an image serves.
std::string ExtensionOfCopy(std::string_view path) {
  path = WithoutQuery(path);
  return std::string(IsImageName(path) ? path.substr(path.rfind('.')) : ".jpg");
}

}  // namespace

absl::StatusOr<PackedPhoto> PackPhoto(const std::string& location, ImageOptions decoding,
                                      const std::string& stem, const PackSettings& settings,
                                      Copier& copier) {
  decoding.bgr = false;
  const std::string path = LocalIfFileUrl(location);
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(path, decoding.resources));
  FF_ASSIGN_OR_RETURN(const auto image, OpenImage(source, decoding));
  const Size size = image->frame_size();
  // A JPEG could hold no other picture.
  const bool is_rgb = image->format().is_plain() && image->format().channels == 3;
  const bool shrinks = is_rgb && std::min(size.height, size.width) > settings.short_side;
  std::string name = stem + (shrinks ? ".jpg" : ExtensionOfCopy(path));
  std::string edition = EditionOf(path, *source);
  if (!edition.empty()) absl::StrAppend(&edition, ",bytes=", source->size());
  if (!edition.empty() && shrinks) {
    absl::StrAppendFormat(&edition, ",short_side=%d,quality=%d,reading=%d%d%d%d",
                          settings.short_side, settings.jpeg_quality,
                          decoding.alpha == ImageOptions::Alpha::kDrop, decoding.exif_orientation,
                          decoding.allow_truncated, decoding.dct_scaling);
  }
  const auto make = [&] {
    return shrinks ? ShrunkJpeg(Picture::Images(image), settings)
                   : internal::ReadWhole(*source, limits::kImageBytes);
  };
  FF_ASSIGN_OR_RETURN(Packed packed, WithContext(copier.Make(name, edition, make), source->name()));
  packed.source_bytes = source->size();
  return PackedPhoto{std::move(name), std::move(packed)};
}

}  // namespace framefeed::command
