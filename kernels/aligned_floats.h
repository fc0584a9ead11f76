#pragma once

#include <cstddef>
#include <vector>

namespace framefeed::kernels {

// Floats that start as zeros, in whole cache lines. A vector of 512 bits is a line long, and costs
// twice as much where it lies across two.
class AlignedFloats {
 public:
  static constexpr int kPerLine = 16;

  AlignedFloats() = default;
  explicit AlignedFloats(size_t count) : lines_((count + kPerLine - 1) / kPerLine) {}

  float* data() { return reinterpret_cast<float*>(lines_.data()); }
  const float* data() const { return reinterpret_cast<const float*>(lines_.data()); }

 private:
  struct alignas(kPerLine * sizeof(float)) Line {
    float values[kPerLine];
  };

  std::vector<Line> lines_;
};

}  // namespace framefeed::kernels
