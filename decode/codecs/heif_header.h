#pragma once

#include <optional>
#include <string_view>

#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/field_reader.h"

// The container of AVIF and HEIC images.

namespace framefeed::internal {

enum class HeifKind { kAvif, kHeic };

std::optional<HeifKind> HeifKindOf(std::string_view start);

// The properties of a file's main image.
struct HeifHeader {
  struct Colors {
    int matrix = 0;  // As in H.273.
    bool full_range = false;
  };

  ImageHeader image;
  std::optional<Rect>
      crop;  // It comes before the orientation, and `image` has the size without it.
  std::optional<Colors> colors;
  bool has_12_bits = false;
  bool has_alpha = false;
};

HeifHeader ReadHeifHeader(FieldReader& file);

}  // namespace framefeed::internal
