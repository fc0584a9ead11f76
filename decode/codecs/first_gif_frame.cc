#include "framefeed/decode/codecs/first_gif_frame.h"

#include <cstdint>

namespace framefeed::internal {
namespace {

constexpr size_t kScreenFlags = 10;
constexpr size_t kBackgroundIndex = 11;
constexpr size_t kHeaderBytes = 13;
constexpr size_t kDescriptorBytes = 10;
constexpr int kGraphicControl = 0xF9;

size_t PaletteBytes(int flags) { return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0; }

}  // namespace

std::string FirstGifFrame(std::string_view whole, bool opaque) {
  std::string gif(whole);
  const auto byte = [&](size_t at) {
    return at < gif.size() ? static_cast<uint8_t>(gif[at]) : uint8_t{0};
  };
  const auto end_of_blocks = [&](size_t at) {
    while (byte(at) != 0) at += 1 + byte(at);
    return at + 1;
  };
  if (gif.size() < kHeaderBytes) return gif;
  // OpenCV refuses an index that is past the palette.
  gif[kBackgroundIndex] = 0;
  size_t at = kHeaderBytes + PaletteBytes(byte(kScreenFlags));
  for (; byte(at) == '!'; at = end_of_blocks(at + 2)) {
    // OpenCV loses the colour of transparent pixels.
    if (opaque && byte(at + 1) == kGraphicControl && at + 3 < gif.size()) gif[at + 3] &= ~1;
  }
  if (byte(at) != ',') return gif;
  // OpenCV would take the transparency of the last frame for the first.
  const size_t code_size = at + kDescriptorBytes + PaletteBytes(byte(at + kDescriptorBytes - 1));
  const size_t end = end_of_blocks(code_size + 1);
  return end > gif.size() ? gif : gif.substr(0, end) + ';';
}

}  // namespace framefeed::internal
