#pragma once

#include <atomic>
#include <cstdint>

namespace framefeed::test {

// The Hugging Face Hub and its CDN on loopback, for the real client. It serves the scratch files as
// hf://datasets/owner/name/FILE, signs a request's Range into its redirect, and counts.
struct FakeHub {
  // The first call starts the servers, which last as long as the process, and sets HF_ENDPOINT.
  static FakeHub& Get();

  std::atomic<int64_t> hub_requests = 0;
  std::atomic<int64_t> cdn_requests = 0;
  std::atomic<int64_t> bytes_sent = 0;
};

}  // namespace framefeed::test
