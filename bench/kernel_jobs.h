#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace framefeed::bench {

// One call of a kernel on fixed input, for timing and for counting instructions.
struct KernelJob {
  std::string name;
  // Makes the input, and returns the call, which returns the bytes that it wrote.
  std::function<std::function<int64_t()>(bool scalar)> prepare;
  bool has_twin = false;
};

std::vector<KernelJob> KernelJobs();

}  // namespace framefeed::bench
