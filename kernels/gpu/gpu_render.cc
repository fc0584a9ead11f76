#include "framefeed/kernels/gpu/gpu_render.h"

#include <set>
#include <utility>

#include "framefeed/kernels/gpu/gpu_launch.h"

namespace framefeed::internal {

namespace {

using kernels::FrameJob;

absl::StatusOr<Tensor> PlaceStack(Gpu& gpu, const GpuStack& stack, std::vector<FrameJob>& jobs) {
  Shape shape = stack.form.shape();
  shape.insert(shape.begin(), std::ssize(stack.rows));
  FF_ASSIGN_OR_RETURN(Tensor output, gpu.Allocate(stack.dtype, std::move(shape)));
  for (int64_t row = 0; row < std::ssize(stack.rows); ++row) {
    std::byte* const start = output.Row(row).data();
    const auto& [staging, first_job] = stack.rows[row];
    for (int64_t position = 0; position < stack.form.views * stack.form.frames_per_view;
         ++position) {
      const GpuStaging::Job& staged = staging->jobs()[first_job + position];
      kernels::JobPlan::SetOutput(jobs.emplace_back(staged.job), staged.transposed, stack.form.size,
                                  stack.form.BufferOf(position, start, stack.dtype), stack.dtype);
    }
  }
  return output;
}

}  // namespace

absl::StatusOr<std::vector<Tensor>> RenderStaged(Gpu& gpu, std::span<const GpuStack> stacks) {
  const WorkScope transforming(Work::kTransforming);
  FF_ASSIGN_OR_RETURN(const auto stream, gpu.BorrowStream());
  std::vector<JpegJob> jpegs;
  std::vector<FrameJob> jobs;
  std::vector<Tensor> outputs;
  std::set<const GpuStaging*> seen;
  for (const GpuStack& stack : stacks) {
    FF_ASSIGN_OR_RETURN(outputs.emplace_back(), PlaceStack(gpu, stack, jobs));
    for (const auto& [staging, first_job] : stack.rows) {
      if (!seen.insert(staging.get()).second) continue;
      jpegs.insert(jpegs.end(), staging->jpegs().begin(), staging->jpegs().end());
      FF_RETURN_IF_ERROR(gpu.driver().AwaitOn(stream.get(), staging->ready()));
    }
  }
  if (!jpegs.empty()) {
    const WorkScope decoding(Work::kDecoding);
    FF_RETURN_IF_ERROR(gpu.driver().DecodeJpegs(jpegs, stream.get()));
    CountWork(Work::kFramesDecodedOnGpu, std::ssize(jpegs));
  }
  if (!jobs.empty()) FF_RETURN_IF_ERROR(LaunchAndWait(gpu, jobs, stream.get()));
  return outputs;
}

}  // namespace framefeed::internal
