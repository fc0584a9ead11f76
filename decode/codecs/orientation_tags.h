#pragma once

#include <cstdint>
#include <optional>

#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/formats/field_reader.h"

namespace framefeed::internal {

// Where a file keeps the metadata that may say which way up its picture is.
struct OrientationTags {
  // Sets the header's orientation by EXIF or, if that has no such tag, by XMP. Viewers show a
  // picture with damaged metadata as it is stored, so only a failure to read sets the status of
  // `file`.
  void ReadInto(ImageHeader& header, FieldReader& file) const;

  std::optional<int64_t> exif_start;
  int64_t xmp_start = 0;
  int64_t xmp_size = 0;
};

}  // namespace framefeed::internal
