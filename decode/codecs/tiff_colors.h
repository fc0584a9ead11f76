#pragma once

#include <array>
#include <cstdint>
#include <cstring>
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

    // Requires at most 16 bits.
    int At(int64_t x, int bits) const {
      const int64_t number = x * step + first;
      if (bits == 8) return row[number];
      if (bits == 16) {
        uint16_t value = 0;
        std::memcpy(&value, row + 2 * number, sizeof(value));
        return value;
      }
      int value = 0;
      for (int64_t bit = number * bits; bit < (number + 1) * bits; ++bit)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
      return value;
    }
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
  // The same with levels from 0 to 65535. Requires CanBeDeep().
  void ConvertRow(std::span<const Samples> channels, int count, uint16_t* rgb) const;
  bool CanBeDeep() const { return bits_ > 8 && colors_ <= 3; }

 private:
  enum class Alpha { kNone, kStraight, kPremultiplied };
  using Color = std::array<int, 3>;

  int ValueAt(const Samples& samples, int64_t x) const { return samples.At(x, bits_); }
  int LevelOf(int value) const;
  Color ColorAt(std::span<const Samples> channels, int x) const;

  ImageOptions options_;
  int bits_ = 8;
  int colors_ = 1;
  bool is_inverted_ = false;
  Alpha alpha_ = Alpha::kNone;
  std::vector<Color> palette_;  // For each value of an image with one colour sample.
};

}  // namespace framefeed::internal
