#pragma once

#include <cstdint>
#include <optional>

#include "framefeed/io/formats/field_reader.h"

namespace framefeed::internal {

// A number in the first directory of a TIFF or BigTIFF structure. EXIF data is one too.
struct TiffField {
  static constexpr int kWidth = 256;
  static constexpr int kHeight = 257;
  static constexpr int kBits = 258;
  static constexpr int kPhotometric = 262;
  static constexpr int kOrientation = 274;
  static constexpr int kSamples = 277;
  static constexpr int kExtraSamples = 338;
  static constexpr int kSampleFormat = 339;
  static constexpr int kXmp = 700;

  int64_t value = 0;
  // For a list that is too long for the directory: its length, and where it starts after `base`.
  int64_t count = 0;
  int64_t offset = 0;
  int64_t first = 0;  // The first of a list of numbers wider than a byte, wherever it lies.
};

// `base` is where the structure starts.
std::optional<TiffField> FindTiffField(FieldReader& file, int64_t base, int tag);

}  // namespace framefeed::internal
