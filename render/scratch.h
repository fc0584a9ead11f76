#pragma once

#include "absl/status/statusor.h"
#include "framefeed/core/data/tensor.h"

namespace framefeed::internal {

// Uninitialised memory for the length of one render. That of usual sizes is recycled.
absl::StatusOr<Tensor> Scratch(DType dtype, Shape shape);

inline absl::StatusOr<Tensor> ScratchBytes(int64_t count) {
  return Scratch(DType::kUint8, {count});
}

}  // namespace framefeed::internal
