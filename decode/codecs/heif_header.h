#pragma once

#include <optional>
#include <string_view>

#include "framefeed/core/data/pixel_source.h"
#include "framefeed/decode/codecs/heif_items.h"

// The container of AVIF and HEIC images.

namespace framefeed::internal {

enum class HeifKind { kAvif, kHeic };

std::optional<HeifKind> HeifKindOf(std::string_view start);

// The properties of one picture.
struct HeifHeader {
  struct Colors {
    int matrix = 0;  // As in H.273.
    bool full_range = false;
  };

  Size coded;
  Rect crop;  // Of `coded`. It comes before the orientation.
  int orientation = 1;
  std::optional<Colors> colors;
  Box hevc_header;
};

HeifHeader ReadHeifHeader(const HeifItems& items, int64_t id);

}  // namespace framefeed::internal
