#pragma once

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

inline bool LiesInside(const Rect& rect, Size size) {
  const bool rows_fit = rect.top >= 0 && rect.height >= 0 && rect.top + rect.height <= size.height;
  const bool columns_fit =
      rect.left >= 0 && rect.width >= 0 && rect.left + rect.width <= size.width;
  return rows_fit && columns_fit;
}

}  // namespace framefeed::internal
