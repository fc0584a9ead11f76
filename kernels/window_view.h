#pragma once

#include <cstddef>
#include <cstdint>

#include "framefeed/core/data/pixel_source.h"

namespace framefeed::kernels {

// The part of an output frame that a kernel writes.
struct WindowView {
  bool interleaved() const { return channel_stride == 1; }

  template <typename T>
  T* Row(int y) const {
    return reinterpret_cast<T*>(data) + y * row_stride;
  }

  std::byte* data = nullptr;
  int64_t row_stride = 0;  // Both in elements.
  int64_t channel_stride = 1;
};

}  // namespace framefeed::kernels
