#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "framefeed/core/data/tensor.h"

namespace framefeed::internal {

// Which values a mask has, and whether some of them are only the greys of a smoothed edge.
class LabelCounts {
 public:
  // `labels` is uint8 (H, W), and shares its memory with this.
  explicit LabelCounts(Tensor labels);

  std::bitset<256> present() const;
  // True if a good part of its edges pass through values that fill no area, as smoothing, a
  // resize or JPEG leaves them. Thin or small objects and an outline with a label of its own are
  // no soft edges, and nor is a mask without any flat areas.
  bool HasSoftEdges() const;

 private:
  Tensor labels_;
  // By value: the pixels that equal those to their left and above, and the others.
  std::array<int64_t, 256> inner_ = {};
  std::array<int64_t, 256> outer_ = {};
};

}  // namespace framefeed::internal
