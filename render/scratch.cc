#include "framefeed/render/scratch.h"

#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<Tensor> Scratch(DType dtype, Shape shape) {
  constexpr int64_t kLargestKept = 8 << 20;
  static const auto* const pool = new BufferPool(16);
  FF_ASSIGN_OR_RETURN(const int64_t bytes, CheckedBytes(dtype, shape));
  return Tensor::Allocate(dtype, std::move(shape), bytes <= kLargestKept ? pool : nullptr);
}

}  // namespace framefeed::internal
