#pragma once

#include <span>

#include "framefeed/kernels/gpu/frame_job.h"
#include "framefeed/kernels/gpu/gpu.h"

namespace framefeed::internal {

// Renders the jobs by one launch, after the stream's work so far. Requires at least one.
absl::Status LaunchAndWait(Gpu& gpu, std::span<const kernels::FrameJob> jobs, Stream stream);

}  // namespace framefeed::internal
