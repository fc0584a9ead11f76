#pragma once

#include <span>
#include <vector>

#include "framefeed/kernels/gpu/gpu_staging.h"

namespace framefeed::internal {

// Pictures that become the rows of one tensor.
struct GpuStack {
  std::vector<const GpuStaging*> rows;
  PictureForm form;  // That of each row, or with a larger size, to which they are padded.
  DType dtype;
};

// Decodes all their JPEGs as one batch, renders everything by one launch, and waits for it.
// kDataLoss means that nvJPEG rejected a file: stage the pictures again without deferring JPEGs.
absl::StatusOr<std::vector<Tensor>> RenderStaged(Gpu& gpu, std::span<const GpuStack> stacks);

// Picture::Render on any device. A float picture on a GPU gets `float_type`.
absl::StatusOr<Tensor> RenderOn(Device device, const Picture& picture,
                                DType float_type = DType::kFloat32,
                                const BufferPool* pool = nullptr);

}  // namespace framefeed::internal
