#pragma once

#include <cstdint>
#include <optional>

#include "framefeed/io/field_reader.h"

namespace framefeed::internal {

// A number in the first directory of a TIFF or BigTIFF structure. EXIF data is one too.
struct TiffField {
  static constexpr int kWidth = 256;
  static constexpr int kHeight = 257;
  static constexpr int kOrientation = 274;
  static constexpr int kExtraSamples = 338;

  int64_t value = 0;
  int64_t low_byte = 0;  // Where the value's least significant byte lies in the file.
};

// `base` is where the structure starts.
std::optional<TiffField> FindTiffField(FieldReader& file, int64_t base, int tag);

// From 1 to 8. Viewers show a picture with damaged EXIF data as it is stored, so that gives 1.
// Only a failure to read sets the status of `whole`.
int ExifOrientation(FieldReader& whole, int64_t offset);

}  // namespace framefeed::internal
