#include "framefeed/bench/inputs.h"
#include "framefeed/bench/kernel_jobs.h"

namespace framefeed::bench {
namespace {

// Each kernel, and its scalar twin where it has one.
[[maybe_unused]] const bool kRegistered = [] {
  for (const KernelJob& job : KernelJobs()) {
    for (const bool scalar : {false, true}) {
      if (scalar && !job.has_twin) continue;
      benchmark::RegisterBenchmark(job.name + (scalar ? "/Scalar" : ""),
                                   [job, scalar](benchmark::State& state) {
                                     const auto run = job.prepare(scalar);
                                     int64_t bytes = 0;
                                     for ([[maybe_unused]] const auto iteration : state)
                                       bytes = run();
                                     Report(state, 1, bytes);
                                   });
    }
  }
  return true;
}();

}  // namespace
}  // namespace framefeed::bench
