#include "framefeed/decode/internal/images/plain_jpeg.h"

#include <cstdint>

namespace framefeed::internal {

namespace {

int ByteAt(std::string_view bytes, size_t at) {
  return at < bytes.size() ? static_cast<uint8_t>(bytes[at]) : 0;
}
int PairAt(std::string_view bytes, size_t at) {
  return ByteAt(bytes, at) * 256 + ByteAt(bytes, at + 1);
}

// After the precision and the size come three bytes for each component: id, sampling and table.
std::optional<kernels::ImageFormat> FormatOfFrame(std::string_view frame) {
  const int luma = ByteAt(frame, 7);
  if (ByteAt(frame, 0) != 8 || ByteAt(frame, 5) != 3 || ByteAt(frame, 6) == 'R' ||
      ByteAt(frame, 10) != 0x11 || ByteAt(frame, 13) != 0x11 ||
      (luma != 0x11 && luma != 0x21 && luma != 0x22)) {
    return std::nullopt;
  }
  const auto axis = [](int factor) {
    return factor == 2 ? kernels::ChromaAxis{1, 0.5F} : kernels::ChromaAxis{};
  };
  return kernels::ImageFormat{
      .size = {PairAt(frame, 1), PairAt(frame, 3)},
      .chroma_x = axis(luma >> 4),
      .chroma_y = axis(luma & 15),
      .color = kernels::ColorMatrix::FromYuv(0.299, 0.114, 8, /*full_range=*/true)};
}

}  // namespace

std::optional<kernels::ImageFormat> PlainJpegFormat(std::string_view file) {
  constexpr int kBaseline = 0xFFC0;
  constexpr int kStartOfScan = 0xFFDA;
  constexpr int kAdobe = 0xFFEE;
  if (!file.starts_with("\xFF\xD8") || !file.ends_with("\xFF\xD9")) return std::nullopt;
  std::optional<kernels::ImageFormat> format;
  for (size_t at = 2; at + 4 < file.size() && ByteAt(file, at) == 0xFF;
       at += 2 + PairAt(file, at + 2)) {
    const int marker = PairAt(file, at);
    const std::string_view segment = file.substr(at + 4);
    if (marker == kBaseline) format = FormatOfFrame(segment);
    if (marker == kAdobe && segment.starts_with("Adobe") && ByteAt(segment, 11) != 1) break;
    if (marker == kStartOfScan) return ByteAt(segment, 0) == 3 ? format : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace framefeed::internal
