#include "framefeed/kernels/gpu/gpu_launch.h"

#include <algorithm>
#include <climits>
#include <cstring>

#include "framefeed/kernels/gpu/row_math.h"

namespace framefeed::internal {

using kernels::FrameJob;

absl::Status LaunchAndWait(Gpu& gpu, std::span<const FrameJob> jobs, Stream stream) {
  int blocks_per_job = 0;
  for (const FrameJob& job : jobs)
    blocks_per_job = std::max(blocks_per_job, kernels::BlocksOf(job));
  if (std::ssize(jobs) * blocks_per_job > INT_MAX)
    return LimitExceeded("the batch is too large for one launch");
  const auto bytes = static_cast<int64_t>(jobs.size_bytes());
  FF_ASSIGN_OR_RETURN(const auto pinned, gpu.pinned_memory().Acquire(bytes));
  FF_ASSIGN_OR_RETURN(const auto uploaded, gpu.device_memory().Acquire(bytes));
  std::memcpy(pinned.get(), jobs.data(), bytes);
  absl::Status status =
      gpu.driver().Copy(RowCopy::Flat(uploaded.get(), pinned.get(), bytes), stream);
  if (status.ok())
    status = gpu.driver().Render({static_cast<const FrameJob*>(uploaded.get()),
                                  static_cast<int>(jobs.size()), blocks_per_job},
                                 stream);
  status.Update(gpu.driver().Finish(stream));
  return status;
}

}  // namespace framefeed::internal
