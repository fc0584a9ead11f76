#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/core/data/tensor.h"
// PNG files whose pixels are labels and not colours. Errors name the file.

namespace framefeed {

struct LabelPngHeader {
  Size size;
  // Red, green and blue of as many entries as the file stores. Empty without a palette.
  std::vector<uint8_t> palette;
};

absl::StatusOr<LabelPngHeader> ReadLabelPngHeader(const std::string& path);

// uint8 (H, W): palette indices, grey values, or for colours their indices in the PASCAL VOC
// palette. One bit gives 0 and 255. Any other colour, a 16-bit value above 255, and a mask that is
// drawn only in alpha are errors.
absl::StatusOr<Tensor> ReadLabelPng(const std::string& path);

// Saves uint8 (H, W) labels, as grey if `palette` is empty, or a uint8 (H, W, 3) picture. A palette
// with too few entries is filled up with VOC's. Creates folders as needed.
absl::Status WritePng(const std::string& path, const Tensor& pixels,
                      std::span<const uint8_t> palette = {});

}  // namespace framefeed
