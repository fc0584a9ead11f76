#include <iostream>

#include "framefeed/bench/kernel_jobs.h"

// callgrind counts what happens inside this function.
extern "C" [[gnu::noinline]] int64_t CountedCall(const std::function<int64_t()>& call) {
  return call() + 1;
}

// Runs the named kernel once, after a call that warms it up. Without a name, lists them.
int main(int count, char** words) {
  for (const framefeed::bench::KernelJob& job : framefeed::bench::KernelJobs()) {
    if (count == 1) std::cout << job.name << "\n";
    if (count == 1 || job.name != words[1]) continue;
    const auto call = job.prepare(/*scalar=*/false);
    return call() < CountedCall(call) ? 0 : 1;
  }
  return count == 1 ? 0 : 1;
}
