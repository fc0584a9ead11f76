#pragma once

#include <cstdint>

namespace framefeed::internal {

// The layout of NVIDIA's CUVIDDECODECAPS, whose header the CUDA toolkit does not have.
struct NvdecCaps {
  static constexpr int32_t kChroma420 = 1;

  // The question.
  int32_t codec;
  int32_t chroma_format;
  uint32_t bits_above_8;
  uint32_t reserved[3];

  // The answer.
  uint8_t supported;
  uint8_t engines;
  uint16_t output_formats;
  uint32_t most_width;
  uint32_t most_height;
  uint32_t most_blocks;
  uint16_t least_width;
  uint16_t least_height;
  uint32_t unused[11];
};
static_assert(sizeof(NvdecCaps) == 88);

}  // namespace framefeed::internal
