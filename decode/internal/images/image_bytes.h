#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// A whole image file, within the limit on its size.
absl::StatusOr<Tensor> ReadImageBytes(const ByteSource& source);

inline std::span<char> CharsOf(const Tensor& bytes) { return bytes.values<char>(); }

}  // namespace framefeed::internal
