#include "framefeed/decode/codecs/png_rows.h"

#include <algorithm>
#include <csetjmp>

#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/orientation_tags.h"
#include "png.h"

namespace framefeed::internal {

namespace {

// libpng's progressive reader gives every row that the bytes hold, even of a file cut short. It
// reports an error by a long jump, so all that needs destroying lives here.
class Reading {
 public:
  Reading(Size size, PngSamples samples, const std::function<void(const PngRow&)>& deliver)
      : size_(size), samples_(samples), deliver_(deliver) {}
  ~Reading() { png_destroy_read_struct(&png_, &info_, nullptr); }

  absl::StatusOr<bool> Run(std::span<char> file, bool refuse_doubtful) {
    png_ = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, this, OnError,
        refuse_doubtful ? OnDoubt : [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) return OutOfMemory();
    if (setjmp(png_jmpbuf(png_)) == 0) {
      // Text, profiles and gamma change no pixel here, so they are not even unpacked.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_progressive_read_fn(png_, this, OnInfo, OnRow, nullptr);
      png_process_data(png_, info_, reinterpret_cast<png_bytep>(file.data()), file.size());
    }
    FF_RETURN_IF_ERROR(status_);
    return delivered_ == int64_t{size_.height} * size_.width;
  }

 private:
  static Reading& Of(png_structp png) { return *static_cast<Reading*>(png_get_error_ptr(png)); }

  [[noreturn]] static void OnError(png_structp png, png_const_charp message) {
    Of(png).status_ = DataLoss("the PNG cannot be decoded: ", message);
    png_longjmp(png, 1);
  }

  static void OnDoubt(png_structp png, png_const_charp message) {
    // Other chunks hold no pixels.
    if (std::string_view(message).starts_with("IDAT"))
      Of(png).status_.Update(DataLoss("libpng warns: ", message));
  }

  static void OnInfo(png_structp png, png_infop info) {
    const Reading& self = Of(png);
    if (self.size_ != Size{static_cast<int>(png_get_image_height(png, info)),
                           static_cast<int>(png_get_image_width(png, info))}) {
      png_error(png, "its size changed after it was opened");
    }
    if (self.samples_ != PngSamples::kStored) {
      png_set_expand(png);
      self.samples_ == PngSamples::kColor ? png_set_strip_16(png) : png_set_expand_16(png);
      png_set_gray_to_rgb(png);
    } else if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
      png_set_packing(png);
    } else if (png_get_bit_depth(png, info) < 8) {
      png_set_expand_gray_1_2_4_to_8(png);
    }
    png_read_update_info(png, info);
  }

  static void OnRow(png_structp png, png_bytep samples, png_uint_32 number, int pass) {
    Reading& self = Of(png);
    PngRow row = {samples,
                  png_get_channels(png, self.info_),
                  png_get_bit_depth(png, self.info_) / 8,
                  self.size_.width,
                  static_cast<int>(number),
                  0,
                  1};
    if (png_get_interlace_type(png, self.info_) != PNG_INTERLACE_NONE) {
      row.count = PNG_PASS_COLS(self.size_.width, pass);
      row.y = PNG_ROW_FROM_PASS_ROW(row.y, pass);
      row.x = PNG_PASS_START_COL(pass);
      row.step = PNG_PASS_COL_OFFSET(pass);
    }
    if (samples == nullptr || row.y >= self.size_.height) return;
    self.deliver_(row);
    self.delivered_ += row.count;
  }

  Size size_;
  PngSamples samples_;
  const std::function<void(const PngRow&)>& deliver_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  int64_t delivered_ = 0;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<PngHeader> ReadPngHeader(const ByteSource& source) {
  FieldReader file(source);
  if (!file.Matches(0, kPngSignature)) return file.Refusal("it is not a PNG file");
  if (!file.Matches(12, "IHDR")) return file.Refusal("the PNG has no header");
  PngHeader header = {{file.Big(20, 4), file.Big(16, 4)}, file.Byte(25) == PNG_COLOR_TYPE_PALETTE};
  // A palette counts as the colours that it holds.
  const int kind = file.Byte(25);
  StoredSamples& stored = header.image.stored;
  stored.channels = (kind & PNG_COLOR_MASK_COLOR ? 3 : 1) + (kind & PNG_COLOR_MASK_ALPHA ? 1 : 0);
  stored.dtype = file.Byte(24) == 16 ? DType::kUint16 : DType::kUint8;
  stored.is_photo = stored.channels >= 3;
  OrientationTags tags;
  // EXIF data may follow the pixels, so the walk goes on past them.
  for (int64_t at = 8; file.ok() && at + 12 <= file.size(); at += 12 + file.Big(at, 4)) {
    const std::string type = file.Text(at + 4, 4);
    if (type == "IEND") break;
    if (type == "tRNS" && header.indexed) stored.channels = 4;
    if (type == "eXIf") tags.exif_start = at + 8;
    if (type == "iTXt" && file.Matches(at + 8, "XML:com.adobe.xmp")) {
      tags.xmp_start = at + 8;
      tags.xmp_size = file.Big(at, 4);
    }
    if (type != "PLTE" || !header.indexed) continue;
    const std::string colors =
        file.Text(at + 8, 3 * static_cast<int>(std::min<int64_t>(file.Big(at, 4) / 3, 256)));
    header.palette.assign(colors.begin(), colors.end());
  }
  tags.ReadInto(header.image, file);
  FF_RETURN_IF_ERROR(file.status());
  return header;
}

absl::StatusOr<bool> ReadPngRows(std::span<char> file, Size size, PngSamples samples,
                                 const std::function<void(const PngRow&)>& deliver,
                                 bool refuse_doubtful) {
  return Reading(size, samples, deliver).Run(file, refuse_doubtful);
}

std::string PngVersion() { return absl::StrCat("png ", png_access_version_number()); }

}  // namespace framefeed::internal
