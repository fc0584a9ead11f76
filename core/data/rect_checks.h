#pragma once

#include <algorithm>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::internal {

inline bool LiesInside(const Rect& rect, Size size) {
  const bool rows_fit = rect.top >= 0 && rect.height >= 0 && rect.top + rect.height <= size.height;
  const bool columns_fit =
      rect.left >= 0 && rect.width >= 0 && rect.left + rect.width <= size.width;
  return rows_fit && columns_fit;
}

inline Rect Whole(Size size) { return {0, 0, size.height, size.width}; }

// The smallest rectangle that holds both. One without rows counts as nothing.
inline Rect Union(const Rect& a, const Rect& b) {
  if (a.height == 0 || b.height == 0) return a.height == 0 ? b : a;
  const int top = std::min(a.top, b.top);
  const int left = std::min(a.left, b.left);
  return {top, left, std::max(a.top + a.height, b.top + b.height) - top,
          std::max(a.left + a.width, b.left + b.width) - left};
}

// What both cover. It is all zeros if that is nothing.
inline Rect Overlap(const Rect& a, const Rect& b) {
  const int top = std::max(a.top, b.top);
  const int left = std::max(a.left, b.left);
  const int height = std::min(a.top + a.height, b.top + b.height) - top;
  const int width = std::min(a.left + a.width, b.left + b.width) - left;
  return height > 0 && width > 0 ? Rect{top, left, height, width} : Rect{};
}

}  // namespace framefeed::internal
