#pragma once

#include "framefeed/core/data/tensor.h"

// Tensors on a GPU are complete when framefeed returns them, so any stream may read them at once.

namespace framefeed {

// A copy on another device, or the tensor itself if it is there already.
absl::StatusOr<Tensor> ToDevice(const Tensor& tensor, Device device);

// Says that work on a cudaStream_t reads the tensor. It may then be dropped while that work is
// still queued: its memory waits for the stream before it is used again. The stream must outlive
// the tensor and all its views.
void RecordStream(const Tensor& tensor, void* stream);

}  // namespace framefeed
