#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/formats/field_reader.h"
#include "gif_lib.h"

namespace framefeed {
namespace {

using Color = std::array<uint8_t, 3>;

// A GIF up to its first frame, and that frame's rows.
class FirstFrame {
 public:
  // `source` must outlive it.
  explicit FirstFrame(const ByteSource& source) : file_(source) {}

  absl::Status ReadHeader() {
    int error = 0;
    gif_.reset(DGifOpen(this, Read, &error));
    if (!gif_) return Failure(error);
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif_.get(), &record) == GIF_OK) {
      if (record == TERMINATE_RECORD_TYPE) return DataLoss("the GIF has no frame");
      if (record == IMAGE_DESC_RECORD_TYPE && DGifGetImageHeader(gif_.get()) == GIF_OK)
        return absl::OkStatus();
      if (record != EXTENSION_RECORD_TYPE || !ReadExtension()) break;
    }
    return Failure(gif_->Error);
  }

  // As in Pillow, a frame that passes the screen's edge enlarges it.
  Size size() const {
    const GifImageDesc& frame = gif_->Image;
    return {std::max(gif_->SHeight, frame.Top + frame.Height),
            std::max(gif_->SWidth, frame.Left + frame.Width)};
  }

  absl::Status Paint(ImageOptions::Alpha rule, Color* pixels) {
    const GifImageDesc& frame = gif_->Image;
    const std::array<Color, 256> colors = Palette(rule);
    const auto [height, width] = size();
    if (Size{frame.Height, frame.Width} != size())
      std::fill_n(pixels, int64_t{height} * width, colors[std::max(control_.TransparentColor, 0)]);
    struct Pass {
      int first_row;
      int step;
    };
    constexpr Pass kInterlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    constexpr Pass kInOrder[] = {{0, 1}};
    std::vector<GifPixelType> row(frame.Width);
    for (const Pass pass : frame.Interlace ? std::span<const Pass>(kInterlaced) : kInOrder) {
      for (int64_t y = pass.first_row; y < frame.Height && !row.empty(); y += pass.step) {
        if (DGifGetLine(gif_.get(), row.data(), frame.Width) != GIF_OK) return Failure(gif_->Error);
        std::ranges::transform(row, pixels + (frame.Top + y) * width + frame.Left,
                               [&](GifPixelType index) { return colors[index]; });
      }
    }
    return absl::OkStatus();
  }

 private:
  static void Close(GifFileType* gif) { DGifCloseFile(gif, nullptr); }

  static int Read(GifFileType* gif, GifByteType* to, int count) {
    FirstFrame& self = *static_cast<FirstFrame*>(gif->UserData);
    for (GifByteType& byte : std::span(to, count)) byte = self.file_.Byte(self.position_++);
    return self.file_.ok() ? count : 0;
  }

  bool ReadExtension() {
    int kind = 0;
    GifByteType* block = nullptr;  // Its first byte is its length.
    if (DGifGetExtension(gif_.get(), &kind, &block) != GIF_OK) return false;
    if (kind == GRAPHICS_EXT_FUNC_CODE && block != nullptr)
      DGifExtensionToGCB(block[0], block + 1, &control_);
    while (block != nullptr) {
      if (DGifGetExtensionNext(gif_.get(), &block) != GIF_OK) return false;
    }
    return true;
  }

  // Without a table, an index is a level of grey. One that is past the table is black.
  std::array<Color, 256> Palette(ImageOptions::Alpha rule) const {
    const ColorMapObject* const table =
        gif_->Image.ColorMap ? gif_->Image.ColorMap : gif_->SColorMap;
    std::array<Color, 256> colors = {};
    for (int index = 0; Color& color : colors) {
      if (table == nullptr) {
        color.fill(index);
      } else if (index < table->ColorCount) {
        color = {table->Colors[index].Red, table->Colors[index].Green, table->Colors[index].Blue};
      }
      const int alpha = index++ == control_.TransparentColor ? 0 : 255;
      for (uint8_t& level : color) level = internal::Flatten(level, alpha, rule);
    }
    return colors;
  }

  absl::Status Failure(int error) const {
    FF_RETURN_IF_ERROR(file_.status());
    const char* const cause = GifErrorString(error);
    return DataLoss("the GIF is damaged: ", cause ? cause : "it breaks the format's rules");
  }

  internal::FieldReader file_;
  int64_t position_ = 0;
  std::unique_ptr<GifFileType, decltype(&Close)> gif_ = {nullptr, Close};
  GraphicsControlBlock control_ = {.TransparentColor = NO_TRANSPARENT_COLOR};
};

class GifDecoder final : public ImageDecoder {
 public:
  std::string version() const override { return absl::StrCat("giflib ", GIFLIB_MAJOR); }

  bool Recognizes(std::string_view start) const override { return start.starts_with("GIF8"); }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FirstFrame frame(source);
    FF_RETURN_IF_ERROR(frame.ReadHeader());
    return ImageHeader{frame.size().height, frame.size().width};
  }

  absl::Status Decode(std::span<char> bytes, const ImageRequest& request,
                      uint8_t* rgb) const override {
    const auto source = MemorySource("", {bytes.data(), bytes.size()}, nullptr);
    FirstFrame frame(*source);
    FF_RETURN_IF_ERROR(frame.ReadHeader());
    if (frame.size() != request.size) return DataLoss("the GIF's size changed after it was opened");
    return frame.Paint(request.options.alpha, reinterpret_cast<Color*>(rgb));
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new GifDecoder);

}  // namespace
}  // namespace framefeed
