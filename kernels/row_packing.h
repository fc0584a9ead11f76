#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "framefeed/kernels/image_view.h"

// Lossless packing of a picture's rows. It about halves natural pictures, at several gigabytes a
// second. The format is stored, so it must not change without the cache's version.
//
// Each byte of a pixel is a component of its own. Of three, the first and the last have the middle
// one subtracted, as red and blue resemble green. A sample's residual is what remains of it after
// adding the one above its left neighbour and subtracting that neighbour and the one above, all
// modulo 256, with 0 for what lies outside. Rows are padded with residuals of 0 to a multiple
// of 32.
//
// Row follows row, and within a row component follows component. Each starts with a byte for every
// two blocks of 16 residuals, whose low half is the first one's width in bits, from 0 to 8. The
// blocks follow, with residuals in two's complement of that width, from the lowest bit on.
namespace framefeed::kernels {

struct RowsShape {
  // Unpacking writes whole vectors, so its rows need room for this many pixels.
  int padded_width() const { return (width + 31) / 32 * 32; }
  // With the spare bytes that packing may write after its result.
  int64_t most_packed_bytes() const {
    return int64_t{height} * pixel_bytes * (padded_width() / 32) * 33 + kSpareBytes;
  }

  // Both directions touch up to this many bytes after the packed ones.
  static constexpr int kSpareBytes = 16;

  int height = 0;
  int width = 0;
  int pixel_bytes = 1;
};

// Returns the number of packed bytes.
int64_t PackRows(const RowsShape& shape, const Plane& rows, std::byte* packed);

// False unless `packed` holds exactly rows of this shape. Any bytes are safe to pass.
[[nodiscard]] bool UnpackRows(const RowsShape& shape, std::span<const std::byte> packed,
                              std::byte* rows, int64_t stride);

}  // namespace framefeed::kernels
