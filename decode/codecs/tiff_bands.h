#pragma once

#include <cstddef>
#include <span>

#include "framefeed/decode/codecs/stored_numbers.h"
#include "framefeed/decode/codecs/tiff_colors.h"
#include "framefeed/io/formats/field_reader.h"

namespace framefeed::internal {

// The samples of a TIFF as numbers of their own type, in any number of bands.
class TiffBands {
 public:
  // From the first directory.
  explicit TiffBands(FieldReader& file);

  // It has no channels for a palette, inks, YCbCr and whatever else must be converted.
  const StoredSamples& stored() const { return stored_; }
  // Whether libtiff has read the same from the directory.
  bool Describes(const TiffFile& file) const;

  // Writes `count` pixels with their channels interleaved.
  absl::Status ConvertRow(std::span<const TiffColors::Samples> channels, int count,
                          std::byte* pixels) const;

 private:
  template <typename T>
  void Unpack(std::span<const TiffColors::Samples> channels, int count, T* pixels) const;

  int64_t bits_ = 0;
  int64_t photometric_ = 0;
  StoredNumbers numbers_;
  StoredSamples stored_;
};

}  // namespace framefeed::internal
