#include "framefeed/bench/inputs.h"
#include "framefeed/bench/kernel_jobs.h"
#include "framefeed/kernels/target_limit.h"

namespace framefeed::bench {
namespace {

void Time(benchmark::State& state, const KernelJob& job, bool scalar) {
  const auto run = job.prepare(scalar);
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) bytes = run();
  Report(state, 1, bytes);
}

void TimeWithAvx2(benchmark::State& state, const KernelJob& job) {
  const kernels::TargetLimit limit(HWY_AVX2);
  Time(state, job, /*scalar=*/false);
}

// Each kernel, also with AVX2 where the CPU has more, and its scalar twin where it has one.
[[maybe_unused]] const bool kRegistered = [] {
  for (const KernelJob& job : KernelJobs()) {
    benchmark::RegisterBenchmark(job.name, Time, job, false);
    if (kernels::HasAvx512()) benchmark::RegisterBenchmark(job.name + "/AVX2", TimeWithAvx2, job);
    if (job.has_twin) benchmark::RegisterBenchmark(job.name + "/Scalar", Time, job, true);
  }
  return true;
}();

}  // namespace
}  // namespace framefeed::bench
