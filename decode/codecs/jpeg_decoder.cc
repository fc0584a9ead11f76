#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <optional>
#include <vector>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/jpeg_hook.h"
#include "framefeed/decode/codecs/jpeg_scan.h"
#include "framefeed/decode/codecs/orientation_tags.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/render/scratch.h"
#include "jpeglib.h"
// Its message numbers depend on what jpeglib.h defines.
#include "jerror.h"

namespace framefeed {
namespace {

// libjpeg reports an error by a long jump, so all that needs destroying lives here, outside the
// functions that it leaves.
class Decompression {
 public:
  Decompression(std::span<const char> file, const ImageRequest& request)
      : file_(file), request_(request) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = OnError;
    errors_.emit_message = OnMessage;
    progress_.progress_monitor = OnProgress;
  }
  ~Decompression() { jpeg_destroy_decompress(&jpeg_); }

  // With `quickly`, JpegScan reads the coefficients where it can. Nothing is returned if it gave
  // up.
  std::optional<absl::Status> Run(uint8_t* rgb, bool quickly) {
    if (setjmp(exit_) == 0) Decode(rgb, quickly);
    return gave_up_ ? std::nullopt : std::optional(status_);
  }

 private:
  static Decompression& Of(j_common_ptr jpeg) {
    return *static_cast<Decompression*>(jpeg->client_data);
  }

  [[noreturn]] static void Fail(j_common_ptr jpeg, const char* prefix) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    Of(jpeg).status_ = DataLoss(prefix, message);
    std::longjmp(Of(jpeg).exit_, 1);
  }

  static void OnError(j_common_ptr jpeg) { Fail(jpeg, "the JPEG cannot be decoded: "); }

  // Some warnings mean that pixels are made up; the rest concern only the file's form.
  static void OnMessage(j_common_ptr jpeg, int level) {
    Decompression& self = Of(jpeg);
    if (level >= 0 || self.request_.options.allow_truncated) return;
    const int code = jpeg->err->msg_code;
    if (self.request_.options.refuse_doubtful && code != JWRN_JFIF_MAJOR)
      Fail(jpeg, "libjpeg warns: ");
    self.ended_ = self.ended_ || code == JWRN_JPEG_EOF;
    // A single scan may lack just its end marker, but of several, whole ones may be missing.
    // Arithmetic coding gives no other sign.
    const bool data_missing =
        code == JWRN_JPEG_EOF && (self.jpeg_.progressive_mode || self.jpeg_.arith_code ||
                                  self.jpeg_.comps_in_scan < self.jpeg_.num_components);
    if (!data_missing && code != JWRN_HIT_MARKER && code != JWRN_HUFF_BAD_CODE &&
        code != JWRN_MUST_RESYNC && code != JWRN_ARITH_BAD_CODE)
      return;
    self.status_ = DataLoss(self.ended_ ? "the JPEG is cut short" : "the JPEG's data is damaged",
                            "; allow_truncated reads what there is");
    std::longjmp(self.exit_, 1);
  }

  // Each scan may cost a pass over the whole image, however few bytes it has.
  static void OnProgress(j_common_ptr jpeg) {
    Decompression& self = Of(jpeg);
    if (self.jpeg_.input_scan_number <= limits::kJpegScans) return;
    self.status_ =
        LimitExceeded("the JPEG has more than the limit of ", limits::kJpegScans, " scans");
    std::longjmp(self.exit_, 1);
  }

  static boolean OnUnit(j_decompress_ptr jpeg, JBLOCKROW* blocks) {
    Decompression& self = *static_cast<Decompression*>(jpeg->client_data);
    int16_t* outputs[internal::JpegScan::kMostBlocks];
    for (int i = 0; blocks != nullptr && i < jpeg->blocks_in_MCU; ++i) outputs[i] = *blocks[i];
    if (self.scan_->ReadUnit(blocks ? outputs : nullptr)) return TRUE;
    self.gave_up_ = true;
    std::longjmp(self.exit_, 1);
  }

  // Huffman decoding is most of a JPEG's cost. libjpeg has checked the tables by now.
  void TakeOverTheScan() {
    tables_.reserve(size_t{2} * NUM_HUFF_TBLS);
    std::vector<const JHUFF_TBL*> sources;
    const auto table_of = [&](const JHUFF_TBL* source) {
      const size_t place = std::ranges::find(sources, source) - sources.begin();
      if (place == sources.size()) {
        sources.push_back(source);
        tables_.emplace_back(std::span(source->bits).subspan<1>(), source->huffval);
      }
      return &tables_[place];
    };
    std::vector<internal::JpegScan::Block> blocks;
    for (const int number : std::span(jpeg_.MCU_membership, jpeg_.blocks_in_MCU)) {
      const jpeg_component_info& component = *jpeg_.cur_comp_info[number];
      blocks.push_back({number, table_of(jpeg_.dc_huff_tbl_ptrs[component.dc_tbl_no]),
                        table_of(jpeg_.ac_huff_tbl_ptrs[component.ac_tbl_no])});
    }
    scan_.emplace(std::string_view(reinterpret_cast<const char*>(jpeg_.src->next_input_byte),
                                   jpeg_.src->bytes_in_buffer),
                  std::move(blocks), jpeg_.restart_interval);
    internal::ReplaceUnitReader(jpeg_, OnUnit);
  }

  void Decode(uint8_t* rgb, bool quickly) {
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(file_.data()), file_.size());
    jpeg_read_header(&jpeg_, TRUE);
    const bool inks = jpeg_.num_components == 4;
    jpeg_.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    jpeg_.scale_denom = request_.reduction;
    jpeg_calc_output_dimensions(&jpeg_);
    const Size size = request_.size;
    if (size != Size{static_cast<int>(jpeg_.output_height), static_cast<int>(jpeg_.output_width)}) {
      status_ = DataLoss("the JPEG's size changed after it was opened");
      return;
    }
    jpeg_start_decompress(&jpeg_);
    // A lossless scan has other limits than the first and last of 64 coefficients.
    const bool baseline = !jpeg_has_multiple_scans(&jpeg_) && !jpeg_.arith_code &&
                          jpeg_.data_precision == 8 && jpeg_.Ss == 0 && jpeg_.Se == 63;
    if (quickly && baseline) TakeOverTheScan();

    // A file that may be cut short is decoded whole, so that the outcome is the same for any crop.
    const bool complete = std::string_view(file_.data(), file_.size()).ends_with("\xFF\xD9");
    const Rect region = complete ? request_.region : Rect{0, 0, size.height, size.width};
    // Chroma is interpolated from two pixels further out, and differently in very narrow crops.
    const int margin = region.width < 16 ? 16 : 2;
    JDIMENSION left = std::max(region.left - margin, 0);
    JDIMENSION width = std::min(region.left + region.width + margin, size.width) - left;
    jpeg_crop_scanline(&jpeg_, &left, &width);
    if (region.top > 0) jpeg_skip_scanlines(&jpeg_, region.top);
    if (inks) inks_.resize(size_t{4} * width);
    const auto row = [&](int64_t y) { return rgb + 3 * (y * size.width + left); };
    for (int y = region.top; y < region.top + region.height;) {
      JSAMPROW rows[4];
      const int count = inks ? 1 : std::min(4, region.top + region.height - y);
      for (int i = 0; i < count; ++i) rows[i] = inks ? inks_.data() : row(y + i);
      const int done = static_cast<int>(jpeg_read_scanlines(&jpeg_, rows, count));
      if (inks) ConvertInks(row(y));
      y += done;
    }
    // Damage often shows only as bytes that are left over at the end.
    if (request_.options.refuse_doubtful && jpeg_.output_scanline == jpeg_.output_height)
      jpeg_finish_decompress(&jpeg_);
  }

  // JPEG files store each ink inverted, as Adobe's do.
  void ConvertInks(uint8_t* rgb) const {
    for (size_t i = 0; i < inks_.size(); i += 4) {
      const int light = inks_[i + 3];
      for (int c = 0; c < 3; ++c) {
        const int taken = (255 - inks_[i + c]) * light;
        *rgb++ = static_cast<uint8_t>(
            light - (request_.options.opencv_cmyk ? taken / 256 : (taken + 127) / 255));
      }
    }
  }

  std::span<const char> file_;
  const ImageRequest& request_;
  jpeg_decompress_struct jpeg_ = {};
  jpeg_error_mgr errors_ = {};
  jpeg_progress_mgr progress_ = {};
  std::jmp_buf exit_;
  bool ended_ = false;
  bool gave_up_ = false;
  absl::Status status_;
  std::vector<internal::HuffmanTable> tables_;
  std::optional<internal::JpegScan> scan_;
  std::vector<uint8_t> inks_;
};

class JpegDecoder final : public ImageDecoder {
 public:
  std::string version() const override {
    return absl::StrCat("jpeg ", LIBJPEG_TURBO_VERSION_NUMBER);
  }

  bool Recognizes(std::string_view start) const override {
    return start.starts_with("\xFF\xD8\xFF");
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    constexpr int kStartOfScan = 0xDA;
    constexpr int kMetadata = 0xE1;
    constexpr std::string_view kXmp = "http://ns.adobe.com/xap/1.0/";
    internal::FieldReader file(source);
    ImageHeader header;
    internal::OrientationTags tags;
    for (int64_t at = 2; file.ok();) {
      const int marker = file.Byte(at) == 0xFF ? file.Byte(at + 1) : 0;
      if (marker == kStartOfScan) break;
      // Fill bytes, stray bytes and markers without a length.
      if (marker < 0xC0 || marker == 0xFF || (marker >= 0xD0 && marker <= 0xD9)) {
        ++at;
        continue;
      }
      if (marker < 0xD0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
        header.height = file.Big(at + 5, 2);
        header.width = file.Big(at + 7, 2);
        header.stored.channels = file.Byte(at + 9) == 1 ? 1 : 0;
        const bool lossless = marker % 4 == 3;
        header.max_reduction = lossless ? 1 : 8;
      } else if (marker == kMetadata && !tags.exif_start && file.Matches(at + 4, "Exif")) {
        tags.exif_start = at + 10;
      } else if (marker == kMetadata && file.Matches(at + 4, kXmp)) {
        tags.xmp_start = at + 2;
        tags.xmp_size = file.Big(at + 2, 2);
      }
      at += 2 + file.Big(at + 2, 2);
    }
    tags.ReadInto(header, file);
    FF_RETURN_IF_ERROR(file.status());
    return header;
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const std::optional<absl::Status> status =
        Decompression(file, request)
            .Run(rgb, internal::MayReplaceUnitReader() && !request.options.refuse_doubtful);
    return status ? *status : *Decompression(file, request).Run(rgb, /*quickly=*/false);
  }

  // Only a grey JPEG has stored samples, and each channel of its RGB holds them.
  absl::Status DecodeStored(std::span<char> file, const ImageRequest& request,
                            const Tensor& samples) const override {
    if (samples.dtype() != DType::kUint8 || samples.shape()[2] != 1)
      return ImageDecoder::DecodeStored(file, request, samples);
    FF_ASSIGN_OR_RETURN(const Tensor scratch, internal::ScratchBytes(3 * samples.size()));
    uint8_t* const rgb = scratch.values<uint8_t>().data();
    FF_RETURN_IF_ERROR(Decode(file, request, rgb));
    uint8_t* const grey = samples.values<uint8_t>().data();
    const auto [top, left, height, width] = request.region;
    for (int64_t y = top; y < top + height; ++y) {
      const int64_t first = y * request.size.width + left;
      for (int64_t i = first; i < first + width; ++i) grey[i] = rgb[3 * i];
    }
    return absl::OkStatus();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new JpegDecoder);

}  // namespace
}  // namespace framefeed
