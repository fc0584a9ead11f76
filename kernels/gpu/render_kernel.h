#pragma once

#include <cuda_runtime_api.h>

#include "framefeed/kernels/gpu/frame_job.h"

namespace framefeed::kernels {

cudaError_t LaunchRenderKernel(const Launch& launch, cudaStream_t stream);

}  // namespace framefeed::kernels
