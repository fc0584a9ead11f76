#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>

namespace framefeed::test {

// What a test shares with the stand-ins for libcuda and libnvcuvid. Their device memory is the
// host's. A picture is not decoded: both its planes begin with a stamp, a hash of its bitstream.
struct StandIn {
  using Stamp = uint64_t;

  struct Counts {
    std::atomic<int> decoders_made = 0;
    std::atomic<int> pictures = 0;
    std::atomic<int> maps = 0;
    std::atomic<int> maps_with_work_queued = 0;  // A later picture had been sent by then.
    std::atomic<int> plane_copies = 0;
    std::atomic<int> calls_that_ruin_a_capture = 0;
  };

  std::function<void(void* stream, std::function<void()> work)> enqueue;
  std::function<bool()> thread_is_relaxed;

  bool decodes_av1 = true;
  uint8_t engines = 2;
  int most_decoders = INT32_MAX;  // Making another one runs out of memory.
  std::atomic<int> decoders_alive = 0;
  Counts counts;
};

// Each library exports one, as ConnectStandIn, which must be called before anything else.
using ConnectStandIn = void(StandIn*);

// Some of CUDA's results.
enum { kSuccess = 0, kInvalidValue = 1, kOutOfMemory = 2, kMapFailed = 205 };

}  // namespace framefeed::test

// For a function that FFmpeg insists on finding, but does not call to decode.
#define FF_NEVER_CALLED(name)                              \
  extern "C" void name() {                                 \
    std::fputs("the stand-in has no " #name "\n", stderr); \
    std::abort();                                          \
  }
