#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/decode/image_decoder.h"
// libpng behind a small interface, for pictures and for label maps.

namespace framefeed::internal {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

std::string PngVersion();

struct PngHeader {
  ImageHeader image;
  bool indexed = false;
  std::vector<uint8_t> palette;  // Red, green and blue of each entry of an indexed image.
};

absl::StatusOr<PngHeader> ReadPngHeader(const ByteSource& source);

enum class PngSamples {
  kColor,      // RGB, or RGBA if anything is transparent. Of 16 bits, the high byte.
  kDeepColor,  // As kColor, with all 16 bits.
  kStored,     // Palette indices, or else the file's own channels. Fewer bits than 8 are scaled.
};

// `count` pixels of row `y`, from column `x` and `step` columns apart, as interlacing delivers
// them.
struct PngRow {
  int Sample(int64_t number) const {
    return sample_bytes == 1 ? samples[number] : samples[2 * number] << 8 | samples[2 * number + 1];
  }

  const uint8_t* samples;
  int channels;
  int sample_bytes;  // Never 2 for kColor. The high byte comes first.
  int count;
  int y;
  int x;
  int step;
};

// Delivers each pixel once. Returns false if the file ends before all are delivered.
absl::StatusOr<bool> ReadPngRows(std::span<char> file, Size size, PngSamples samples,
                                 const std::function<void(const PngRow&)>& deliver,
                                 bool refuse_doubtful = false);

}  // namespace framefeed::internal
