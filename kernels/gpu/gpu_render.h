#pragma once

#include <span>
#include <vector>

#include "framefeed/kernels/gpu/gpu_staging.h"

namespace framefeed::internal {

// A picture's frames among those of a staging.
struct StagedPicture {
  std::shared_ptr<const GpuStaging> staging;
  int64_t first_job = 0;
};

// Pictures that become the rows of one tensor.
struct GpuStack {
  std::vector<StagedPicture> rows;
  PictureForm form;  // That of each row, or with a larger size, to which they are padded.
  DType dtype;
};

// Decodes all their JPEGs as one batch, renders everything by one launch, and waits for it.
// kDataLoss means that nvJPEG rejected a file: stage the pictures again without deferring JPEGs.
absl::StatusOr<std::vector<Tensor>> RenderStaged(Gpu& gpu, std::span<const GpuStack> stacks);

}  // namespace framefeed::internal
