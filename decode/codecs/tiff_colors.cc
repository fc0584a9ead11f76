#include "framefeed/decode/codecs/tiff_colors.h"

#include <algorithm>

#include "framefeed/decode/codecs/alpha.h"

namespace framefeed::internal {
namespace {

std::span<const uint16_t> ExtraSamplesOf(const TiffFile& file) {
  uint16_t count = 0;
  const uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return {kinds, count};
}

// 0 for a kind whose samples are not taken as they are.
int ColorSamplesOf(const TiffFile& file) {
  switch (file.Field<uint16_t>(TIFFTAG_PHOTOMETRIC)) {
    case PHOTOMETRIC_MINISBLACK: {
      // GDAL and tifffile call any bands grey, unless they are told that these are colours.
      const bool has_three_bands = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 3 &&
                                   std::ranges::all_of(ExtraSamplesOf(file), [](int kind) {
                                     return kind == EXTRASAMPLE_UNSPECIFIED;
                                   });
      return has_three_bands ? 3 : 1;
    }
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_PALETTE:
      return 1;
    case PHOTOMETRIC_RGB:
      return 3;
    case PHOTOMETRIC_SEPARATED:
      return file.Field<uint16_t>(TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    case PHOTOMETRIC_YCBCR: {
      // libjpeg can give RGB instead.
      const bool is_jpeg = file.Field<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
                           file.Field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
      return is_jpeg && TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) ? 3 : 0;
    }
    default:
      return 0;
  }
}

}  // namespace

std::optional<TiffColors> TiffColors::Of(const TiffFile& file, bool declares_extra_samples,
                                         const ImageOptions& options) {
  TiffColors colors;
  colors.options_ = options;
  colors.bits_ = file.Field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
  colors.colors_ = ColorSamplesOf(file);
  const int samples = file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  if (colors.colors_ == 0 || samples < colors.colors_ || colors.bits_ < 1 || colors.bits_ > 16)
    return std::nullopt;

  const std::span<const uint16_t> extras = ExtraSamplesOf(file);
  const int extra =
      !extras.empty() && samples > colors.colors_ ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
  const bool undeclared = !declares_extra_samples && colors.colors_ == 3 && samples == 4;
  if (extra == EXTRASAMPLE_ASSOCALPHA) colors.alpha_ = Alpha::kPremultiplied;
  if (extra == EXTRASAMPLE_UNASSALPHA || undeclared) colors.alpha_ = Alpha::kStraight;
  if (colors.colors_ > 1) return colors;

  const int photometric = file.Field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  colors.is_inverted_ = photometric == PHOTOMETRIC_MINISWHITE;
  const uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  const bool indexed = photometric == PHOTOMETRIC_PALETTE &&
                       TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue);
  for (int value = 0; value < 1 << colors.bits_; ++value) {
    const int level = colors.LevelOf(value);
    const int grey = colors.is_inverted_ ? 255 - level : level;
    colors.palette_.push_back(indexed ? Color{red[value], green[value], blue[value]}
                                      : Color{grey, grey, grey});
  }
  // A palette has 16 bits, unless an old writer made it.
  if (std::ranges::any_of(colors.palette_,
                          [](const Color& color) { return std::ranges::max(color) > 255; })) {
    for (Color& color : colors.palette_) color = {color[0] >> 8, color[1] >> 8, color[2] >> 8};
  }
  return colors;
}

LabelSamples TiffColors::UseValues(const TiffFile& file) {
  if (colors_ > 1) return LabelSamples::kColors;
  const int photometric = file.Field<uint16_t>(TIFFTAG_PHOTOMETRIC);
  const int largest = (1 << bits_) - 1;
  for (int stored = 0; stored <= largest; ++stored) {
    const int value = photometric == PHOTOMETRIC_MINISWHITE ? largest - stored : stored;
    palette_[stored] = {value & 255, value >> 8, 0};
  }
  if (bits_ == 1) return LabelSamples::kBits;
  return photometric == PHOTOMETRIC_PALETTE ? LabelSamples::kIndices : LabelSamples::kGreys;
}

inline int TiffColors::LevelOf(int value) const {
  return bits_ >= 8 ? value >> (bits_ - 8) : value * 255 / ((1 << bits_) - 1);
}

inline TiffColors::Color TiffColors::ColorAt(std::span<const Samples> channels, int x) const {
  if (colors_ == 1) return palette_[ValueAt(channels[0], x)];
  const auto level = [&](int channel) { return LevelOf(ValueAt(channels[channel], x)); };
  Color color = {level(0), level(1), level(2)};
  if (colors_ == 3) return color;
  const int light = 255 - level(3);
  const int rounding = options_.opencv_cmyk ? 0 : 127;
  for (int& ink : color) ink = ((255 - ink) * light + rounding) / 255;
  return color;
}

void TiffColors::ConvertRow(std::span<const Samples> channels, int count, uint8_t* rgb) const {
  if (bits_ == 8 && colors_ == 3 && channels[0].step == 3) {
    std::copy_n(channels[0].row, 3 * count, rgb);
    return;
  }
  for (int x = 0; x < count; ++x) {
    const int alpha = alpha_ == Alpha::kNone ? 255 : LevelOf(ValueAt(channels[colors_], x));
    for (int level : ColorAt(channels, x)) {
      if (alpha_ == Alpha::kPremultiplied && alpha > 0) level = std::min(level * 255 / alpha, 255);
      *rgb++ = alpha == 255 ? static_cast<uint8_t>(level) : Flatten(level, alpha, options_.alpha);
    }
  }
}

void TiffColors::ConvertRow(std::span<const Samples> channels, int count, uint16_t* rgb) const {
  const int64_t largest = (1 << bits_) - 1;
  const auto level_at = [&](int channel, int x) {
    const int64_t value = ValueAt(channels[channel], x);
    return bits_ == 16 ? value : (value * 65535 + largest / 2) / largest;
  };
  for (int x = 0; x < count; ++x) {
    const int64_t alpha = alpha_ == Alpha::kNone ? 65535 : level_at(colors_, x);
    for (int c = 0; c < 3; ++c) {
      int64_t level = level_at(colors_ == 1 ? 0 : c, x);
      if (is_inverted_) level = 65535 - level;
      if (alpha_ == Alpha::kPremultiplied && alpha > 0)
        level = std::min<int64_t>(level * 65535 / alpha, 65535);
      *rgb++ =
          alpha == 65535 ? static_cast<uint16_t>(level) : FlattenDeep(level, alpha, options_.alpha);
    }
  }
}

}  // namespace framefeed::internal
