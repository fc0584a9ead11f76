#include "framefeed/decode/codecs/tiff_bands.h"

#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/tiff_directory.h"

namespace framefeed::internal {
namespace {

// It must agree with what TiffColors takes as colours and as alpha.
StoredSamples::InRgb InRgbOf(int64_t photometric, int64_t bands, std::optional<TiffField> extras) {
  using enum StoredSamples::InRgb;
  const bool has_alpha = extras && (extras->first == EXTRASAMPLE_ASSOCALPHA ||
                                    extras->first == EXTRASAMPLE_UNASSALPHA);
  if (photometric == PHOTOMETRIC_RGB) {
    if (bands < 3) return kNothing;
    return bands == 3 || (bands == 4 && (has_alpha || !extras)) ? kAll : kAllButExtras;
  }
  if (bands == 3) return photometric == PHOTOMETRIC_MINISBLACK && !has_alpha ? kAll : kNothing;
  return bands == 1 || (bands == 2 && has_alpha) ? kAll : kNothing;
}

}  // namespace

TiffBands::TiffBands(FieldReader& file) {
  const auto number = [&](int tag, int64_t fallback) {
    const std::optional<TiffField> field = FindTiffField(file, 0, tag);
    return field ? field->first : fallback;
  };
  bits_ = number(TiffField::kBits, 1);
  photometric_ = number(TiffField::kPhotometric, -1);
  const int64_t format = number(TiffField::kSampleFormat, SAMPLEFORMAT_UINT);
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (!is_unsigned) {
    numbers_.kind =
        format == SAMPLEFORMAT_INT ? StoredNumbers::Kind::kSigned : StoredNumbers::Kind::kFloat;
  }
  numbers_.bytes = (bits_ + 7) / 8;
  const bool is_level = is_unsigned && bits_ <= 16;
  const bool is_real = is_unsigned || format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_IEEEFP;
  const bool is_direct = photometric_ == PHOTOMETRIC_MINISBLACK ||
                         photometric_ == PHOTOMETRIC_MINISWHITE || photometric_ == PHOTOMETRIC_RGB;
  const std::optional<DType> dtype = numbers_.PictureType();
  if (!dtype || !is_real || !is_direct || (!is_level && bits_ % 8 != 0)) return;
  const int64_t bands = number(TiffField::kSamples, 1);
  stored_ = {bands, *dtype,
             is_level
                 ? InRgbOf(photometric_, bands, FindTiffField(file, 0, TiffField::kExtraSamples))
                 : StoredSamples::InRgb::kNothing};
}

bool TiffBands::Describes(const TiffFile& file) const {
  return file.Field<uint16_t>(TIFFTAG_BITSPERSAMPLE) == bits_ &&
         file.Field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == stored_.channels &&
         file.Field<uint16_t>(TIFFTAG_PHOTOMETRIC) == photometric_;
}

// Fewer bits than 8 are scaled to 255, as in a PNG. A grey in which 0 is white is inverted.
template <typename T>
void TiffBands::Unpack(std::span<const TiffColors::Samples> channels, int count, T* pixels) const {
  const auto bits = static_cast<int>(bits_);
  const int largest = (1 << bits) - 1;
  for (int x = 0; x < count; ++x) {
    for (size_t c = 0; c < channels.size(); ++c) {
      int value = channels[c].At(x, bits);
      if (c == 0 && photometric_ == PHOTOMETRIC_MINISWHITE) value = largest - value;
      *pixels++ = static_cast<T>(bits < 8 ? value * 255 / largest : value);
    }
  }
}

absl::Status TiffBands::ConvertRow(std::span<const TiffColors::Samples> channels, int count,
                                   std::byte* pixels) const {
  const bool is_level = stored_.dtype == DType::kUint8 || stored_.dtype == DType::kUint16;
  if (is_level && (bits_ % 8 != 0 || photometric_ == PHOTOMETRIC_MINISWHITE)) {
    stored_.dtype == DType::kUint8 ? Unpack(channels, count, reinterpret_cast<uint8_t*>(pixels))
                                   : Unpack(channels, count, reinterpret_cast<uint16_t*>(pixels));
    return absl::OkStatus();
  }
  const auto row_of = [&](int64_t c) {
    return reinterpret_cast<const std::byte*>(channels[c].row);
  };
  if (channels[0].step == stored_.channels)
    return numbers_.Convert(row_of(0), 1, count * stored_.channels, pixels, 1);
  for (int64_t c = 0; c < stored_.channels; ++c) {
    FF_RETURN_IF_ERROR(numbers_.Convert(row_of(c), 1, count,
                                        pixels + c * ElementSize(stored_.dtype), stored_.channels));
  }
  return absl::OkStatus();
}

}  // namespace framefeed::internal
