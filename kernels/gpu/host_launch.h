#pragma once

#include "framefeed/kernels/gpu/frame_job.h"

namespace framefeed::kernels {

// What the GPU kernel does, with its blocks, warps and lanes run one after another.
void LaunchOnHost(const Launch& launch);

}  // namespace framefeed::kernels
