#pragma once

#include <vector>

#include "framefeed/kernels/row_packing.h"

// What row_packing.h describes, one bit at a time. For tests and benchmarks.
namespace framefeed::kernels {

std::vector<std::byte> PackRowsScalar(const RowsShape& shape, const Plane& rows);

// Dense rows. Requires valid bytes.
std::vector<uint8_t> UnpackRowsScalar(const RowsShape& shape, std::span<const std::byte> packed);

}  // namespace framefeed::kernels
