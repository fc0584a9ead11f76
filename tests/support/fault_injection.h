#pragma once

#include <cstdint>

namespace framefeed::test {

// While one exists, the n-th call of its kind fails, in any thread and any library. Linking this
// replaces the C library's allocator, so it does not go with a sanitizer.
class Fault {
 public:
  enum class Kind { kAllocation, kOpen, kRead, kThreadStart };

  // `n` counts from 0. With a negative one, calls are only counted.
  Fault(Kind kind, int64_t n);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  static int64_t calls();
};

}  // namespace framefeed::test
