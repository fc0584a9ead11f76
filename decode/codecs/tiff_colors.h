#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "framefeed/decode/codecs/tiff_file.h"
#include "framefeed/decode/image_decoder.h"

namespace framefeed::internal {

// Turns the samples of a TIFF into RGB, as Pillow does.
class TiffColors {
 public:
  // One channel of a row.
  struct Samples {
    const uint8_t* row = nullptr;
    int first = 0;  // Its place among those of a pixel, and their number.
    int step = 1;
  };

  // Nothing unless it is grey, palette, RGB or CMYK of up to 16 bits. Old writers do not declare
  // that a fourth sample is alpha.
  static std::optional<TiffColors> Of(const TiffFile& file, bool declares_extra_samples,
                                      const ImageOptions& options);

  // From now on it converts as ImageDecoder::DecodeLabels does.
  LabelSamples UseValues(const TiffFile& file);

  // How many of each pixel's samples count.
  int channels() const { return colors_ + (alpha_ == Alpha::kNone ? 0 : 1); }
  void ConvertRow(std::span<const Samples> channels, int count, uint8_t* rgb) const;

 private:
  enum class Alpha { kNone, kStraight, kPremultiplied };
  using Color = std::array<int, 3>;

  int ValueAt(const Samples& samples, int64_t x) const;
  int LevelOf(int value) const;
  Color ColorAt(std::span<const Samples> channels, int x) const;

  ImageOptions options_;
  int bits_ = 8;
  int colors_ = 1;
  Alpha alpha_ = Alpha::kNone;
  std::vector<Color> palette_;  // For each value of an image with one colour sample.
};

}  // namespace framefeed::internal
