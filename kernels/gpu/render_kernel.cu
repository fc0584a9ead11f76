#include "framefeed/kernels/gpu/render_kernel.h"
#include "framefeed/kernels/gpu/row_math.h"

namespace framefeed::kernels {

namespace {

// Without this bound, tone mapping would take so many registers that fewer blocks run at once, for
// every picture.
constexpr int kLeastResidentBlocks = 3;

__global__ void __launch_bounds__(kLanes* kRowsPerBlock, kLeastResidentBlocks)
    Render(const Launch launch) {
  __shared__ FrameJob job;
  __shared__ RowBuffer rows[kRowsPerBlock];
  constexpr int kWords = sizeof(FrameJob) / sizeof(uint32_t);
  static_assert(kWords <= kLanes * kRowsPerBlock);

  const BlockPlace place = PlaceOf(launch, blockIdx.x);
  if (const int word = threadIdx.y * kLanes + threadIdx.x; word < kWords) {
    reinterpret_cast<uint32_t*>(&job)[word] =
        reinterpret_cast<const uint32_t*>(launch.jobs + place.job)[word];
  }
  __syncthreads();
  const Segment segment = SegmentOf(job, place.block, threadIdx.y);
  FilterRows(job, segment, threadIdx.x, rows[threadIdx.y]);
  __syncwarp();
  WriteRow(job, segment, threadIdx.x, rows[threadIdx.y]);
}

}  // namespace

cudaError_t LaunchRenderKernel(const Launch& launch, cudaStream_t stream) {
  void* arguments[] = {const_cast<Launch*>(&launch)};
  return cudaLaunchKernel(Render, dim3(launch.job_count * launch.blocks_per_job),
                          dim3(kLanes, kRowsPerBlock), arguments, 0, stream);
}

}  // namespace framefeed::kernels
