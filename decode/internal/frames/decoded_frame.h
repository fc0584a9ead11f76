#pragma once

#include <optional>

#include "framefeed/core/data/tensor.h"
#include "framefeed/kernels/image_view.h"
#include "framefeed/kernels/tone_map.h"

namespace framefeed::internal {

// A frame as the kernels take it, whether it comes from a decoder or from the cache. One for
// BandRenderer is packed with any number of channels, and its sample type tells only their size.
struct DecodedFrame {
  int plane_count() const { return format.packed ? 1 : format.channels; }
  int pixel_bytes() const {
    return (format.packed ? format.channels : 1) << static_cast<int>(format.type);
  }
  Size SizeOf(int plane) const {
    if (plane == 0) return format.size;
    return {format.chroma_y.SampleCount(format.size.height),
            format.chroma_x.SampleCount(format.size.width)};
  }

  kernels::ImageFormat format;
  kernels::Planes planes = {};
  int bits = 8;  // Of each sample, as it was coded.
  std::optional<kernels::HdrSignal> hdr = {};
  Tensor memory = {};  // Empty if the planes are a decoder's.
};

}  // namespace framefeed::internal
