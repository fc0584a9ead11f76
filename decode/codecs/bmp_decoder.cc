#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/alpha.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/formats/field_reader.h"

namespace framefeed {
namespace {

using Bytes = std::span<const uint8_t>;
using Color = std::array<uint8_t, 3>;
using Masks = std::array<uint32_t, 4>;  // Of red, green, blue and alpha.

enum Compression { kPlain, kRuns8, kRuns4, kMasked };

constexpr int kInfoStart = 14;
constexpr int kOldestInfoBytes = 12;
constexpr int kInfoBytesWithAlpha = 56;

struct Layout {
  static absl::StatusOr<Layout> Read(const ByteSource& source);

  int64_t height = 0;
  int64_t width = 0;
  bool top_down = false;
  int64_t bits = 0;
  int64_t compression = kPlain;
  int64_t pixels_start = 0;
  Masks masks = {0xFF0000, 0xFF00, 0xFF, 0};
  std::array<Color, 256> palette = {};
};

absl::StatusOr<Layout> Layout::Read(const ByteSource& source) {
  internal::FieldReader file(source);
  const int64_t info_bytes = file.Little(kInfoStart, 4);
  const bool oldest = info_bytes == kOldestInfoBytes;
  const int64_t height = oldest ? file.Little(20, 2) : static_cast<int32_t>(file.Little(22, 4));
  Layout layout = {.height = std::abs(height),
                   .width = file.Little(18, oldest ? 2 : 4),
                   .top_down = height < 0,
                   .bits = file.Little(oldest ? 24 : 28, 2),
                   .compression = oldest ? int64_t{kPlain} : file.Little(30, 4),
                   .pixels_start = file.Little(10, 4)};
  if (layout.bits == 16) layout.masks = {0x7C00, 0x3E0, 0x1F, 0};
  if (layout.compression == kMasked && file.Little(54, 4) != 0) {
    for (int c = 0; c < (info_bytes < kInfoBytesWithAlpha ? 3 : 4); ++c)
      layout.masks[c] = file.Little(54 + 4 * c, 4);
  }
  if (layout.bits >= 1 && layout.bits <= 8) {
    const int64_t stated = oldest ? 0 : file.Little(46, 4);
    const int64_t colors = stated > 0 ? std::min<int64_t>(stated, 256) : 1 << layout.bits;
    int64_t at = kInfoStart + info_bytes;
    for (int64_t i = 0; i < colors; ++i, at += oldest ? 3 : 4)
      layout.palette[i] = {file.Byte(at + 2), file.Byte(at + 1), file.Byte(at)};
    // Some writers forget the palette when they say where the pixels start.
    if (layout.pixels_start <= kInfoStart + info_bytes) layout.pixels_start = at;
  }
  FF_RETURN_IF_ERROR(file.status());
  return layout;
}

absl::Status CheckSupport(const Layout& layout) {
  const bool known_depth = std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, layout.bits) > 0;
  const bool known_compression = layout.compression == kPlain ||
                                 (layout.compression == kRuns8 && layout.bits == 8) ||
                                 (layout.compression == kRuns4 && layout.bits == 4) ||
                                 (layout.compression == kMasked && layout.bits > 8);
  if (known_depth && known_compression) return absl::OkStatus();
  return DataLoss("a BMP of ", layout.bits, " bits with compression ", layout.compression,
                  " is not supported");
}

absl::Status CutShort() { return DataLoss("the BMP is cut short"); }

// Of the x-th pixel, where each byte holds one or several.
uint8_t IndexAt(const uint8_t* row, int64_t x, int64_t bits) {
  return row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1);
}

// One palette index for each pixel, in the file's order of rows. Pixels that the runs pass over get
// 0.
absl::StatusOr<std::vector<uint8_t>> ExpandRuns(Bytes runs, const Layout& layout) {
  enum Escape { kEndOfRow, kEndOfImage, kJump };
  std::vector<uint8_t> indices(layout.height * layout.width);
  int64_t x = 0;
  int64_t y = 0;
  const auto put = [&](uint8_t index) {
    if (x < layout.width) indices[y * layout.width + x] = index;
    ++x;
  };
  for (size_t at = 0; y < layout.height && (y + 1 < layout.height || x < layout.width);) {
    if (at + 2 > runs.size()) return CutShort();
    const int count = runs[at++];
    const uint8_t value = runs[at++];
    if (count > 0) {
      for (int i = 0; i < count; ++i) put(IndexAt(&value, i % (8 / layout.bits), layout.bits));
    } else if (value == kEndOfImage) {
      break;
    } else if (value == kEndOfRow) {
      x = 0;
      ++y;
    } else {
      // A jump's distances, or pixels as they are, follow in whole pairs of bytes.
      const size_t bytes = value == kJump ? 2 : (value * layout.bits + 15) / 16 * 2;
      if (at + bytes > runs.size()) return CutShort();
      if (value == kJump) {
        x += runs[at];
        y += runs[at + 1];
      } else {
        for (int i = 0; i < value; ++i) put(IndexAt(&runs[at], i, layout.bits));
      }
      at += bytes;
    }
  }
  return indices;
}

// One channel of pixels with more than 8 bits.
class Channel {
 public:
  // OpenCV leaves the low bits of a level at 0, where Pillow makes the largest value white.
  Channel(uint32_t mask, bool as_opencv) : mask_(mask) {
    const int bits = std::min(std::popcount(mask), 8);
    shift_ = std::max(static_cast<int>(std::bit_width(mask)) - bits, 0);
    for (int value = 0; value < 1 << bits && mask != 0; ++value)
      levels_[value] =
          static_cast<uint8_t>(as_opencv ? value << (8 - bits) : value * 255 / ((1 << bits) - 1));
    if (mask == 0) levels_[0] = 255;
  }

  uint8_t operator()(uint32_t pixel) const { return levels_[(pixel & mask_) >> shift_]; }

 private:
  uint32_t mask_;
  int shift_ = 0;
  std::array<uint8_t, 256> levels_ = {};
};

class BmpDecoder final : public ImageDecoder {
 public:
  bool Recognizes(std::string_view start) const override {
    return start.size() >= 16 && start.starts_with("BM");
  }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const Layout layout, Layout::Read(source));
    return ImageHeader{layout.height, layout.width};
  }

  absl::Status Decode(std::span<char> file, const ImageRequest& request,
                      uint8_t* rgb) const override {
    FF_ASSIGN_OR_RETURN(const Layout layout, LayoutOf(file));
    return DecodeAs(layout, file, request, rgb);
  }

  absl::StatusOr<LabelSamples> DecodeLabels(std::span<char> file, Size size,
                                            uint8_t* rgb) const override {
    FF_ASSIGN_OR_RETURN(Layout layout, LayoutOf(file));
    const bool is_grey = std::ranges::all_of(layout.palette, [](const Color& color) {
      return std::ranges::count(color, color[0]) == 3;
    });
    for (int index = 0; index < 256; ++index) layout.palette[index] = {static_cast<uint8_t>(index)};
    const ImageRequest whole = {.options = {.alpha = ImageOptions::Alpha::kDrop},
                                .size = size,
                                .region = {0, 0, size.height, size.width}};
    FF_RETURN_IF_ERROR(DecodeAs(layout, file, whole, rgb));
    if (layout.bits > 8) return LabelSamples::kColors;
    if (layout.bits == 1) return LabelSamples::kBits;
    return is_grey ? LabelSamples::kGreys : LabelSamples::kIndices;
  }

 private:
  static absl::StatusOr<Layout> LayoutOf(std::span<const char> file) {
    return Layout::Read(*MemorySource("", {file.data(), file.size()}, nullptr));
  }

  static absl::Status DecodeAs(Layout layout, std::span<const char> file,
                               const ImageRequest& request, uint8_t* rgb) {
    FF_RETURN_IF_ERROR(CheckSupport(layout));
    if (layout.height != request.size.height || layout.width != request.size.width)
      return DataLoss("the BMP's size changed after it was opened");
    Bytes pixels = Bytes(reinterpret_cast<const uint8_t*>(file.data()), file.size())
                       .subspan(std::min<size_t>(layout.pixels_start, file.size()));
    int64_t stride = (layout.width * layout.bits + 31) / 32 * 4;
    std::vector<uint8_t> expanded;
    if (layout.compression == kRuns8 || layout.compression == kRuns4) {
      FF_ASSIGN_OR_RETURN(expanded, ExpandRuns(pixels, layout));
      pixels = expanded;
      layout.bits = 8;
      stride = layout.width;
    }
    // The last row need not be padded.
    if (std::ssize(pixels) < stride * (layout.height - 1) + (layout.width * layout.bits + 7) / 8)
      return CutShort();
    ConvertRows(layout, pixels.data(), stride, request, rgb);
    return absl::OkStatus();
  }

  static void ConvertRows(const Layout& layout, const uint8_t* pixels, int64_t stride,
                          const ImageRequest& request, uint8_t* rgb) {
    const auto channel = [&](int c) {
      return Channel(layout.masks[c], request.options.opencv_quirks);
    };
    const Channel colors[] = {channel(0), channel(1), channel(2)};
    const Channel alpha = channel(3);
    const int64_t width = layout.width;
    const int64_t bytes = layout.bits / 8;
    for (int64_t y = request.region.top; y < request.region.top + request.region.height; ++y) {
      const uint8_t* const row = pixels + stride * (layout.top_down ? y : layout.height - 1 - y);
      uint8_t* const out = rgb + 3 * width * y;
      if (layout.bits <= 8) {
        for (int64_t x = 0; x < width; ++x)
          std::ranges::copy(layout.palette[IndexAt(row, x, layout.bits)], out + 3 * x);
      } else if (layout.bits == 24) {
        for (int64_t at = 0; at < 3 * width; at += 3)
          std::reverse_copy(row + at, row + at + 3, out + at);
      } else {
        for (int64_t x = 0; x < width; ++x) {
          uint32_t pixel = 0;
          for (int i = 0; i < bytes; ++i) pixel |= uint32_t{row[bytes * x + i]} << 8 * i;
          for (int c = 0; c < 3; ++c)
            out[3 * x + c] =
                internal::Flatten(colors[c](pixel), alpha(pixel), request.options.alpha);
        }
      }
    }
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new BmpDecoder);

}  // namespace
}  // namespace framefeed
