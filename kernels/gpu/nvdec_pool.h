#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "framefeed/core/threads/per_process.h"

namespace framefeed::internal {

// Bounds one GPU's video decoders by its engines, and keeps idle ones for the next file of their
// kind. Thread-safe.
class NvdecPool {
 public:
  // Several decoders share an engine, so that it has work while their threads read and parse.
  static constexpr int kDecodersPerEngine = 3;

  // Waits until the engines have room for another decoder, which is then the caller's for as long
  // as it holds the result. It can be interrupted. A thread must not hold two turns.
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(int engines);

  // `bytes` is the device memory that the decoder holds. The oldest idle ones are closed if they
  // take over 2 GiB, and are more than the engines can use at once.
  void Keep(std::string kind, std::shared_ptr<void> decoder, int64_t bytes, int engines);
  // The newest idle decoder of that kind, or null.
  std::shared_ptr<void> Take(const std::string& kind);
  void CloseIdle();

 private:
  struct Idle {
    std::string kind;
    std::shared_ptr<void> decoder;
    int64_t bytes = 0;
  };

  PerProcess<std::list<Idle>> idle_;  // Newest first.
  // A forked child cannot use the GPU, and so never gets as far as asking for a turn.
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  int turns_ = 0;
};

}  // namespace framefeed::internal
