#pragma once

#include <algorithm>
#include <string>

#include "framefeed/decode/label_png.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {

// Writes a PNG file into the scratch folder, with `level` in every pixel.
inline void WriteLevels(const std::string& name, Size size, int level) {
  const Tensor pixels = Must(Tensor::Allocate(DType::kUint8, {size.height, size.width}));
  std::ranges::fill(pixels.values<uint8_t>(), level);
  Must(WritePng(ScratchPath(name), pixels));
}

}  // namespace framefeed::test
