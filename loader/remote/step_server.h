#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "framefeed/loader/step_threads.h"

namespace framefeed::internal {

// A worker's side of a loader in another process. It makes any step of one config, for any rank and
// in any order, with the results that the loader's own threads would have. Thread-safe.
class StepServer {
 public:
  // It fails unless the config has the loader's `fingerprint` here too, which it may not if this
  // machine has other files.
  static absl::StatusOr<std::unique_ptr<StepServer>> Open(LoaderConfig config,
                                                          uint64_t fingerprint);

  explicit StepServer(std::shared_ptr<const Spec> spec);

  // Waits while the threads make the step. Several servers may share them.
  absl::StatusOr<StepResult> Make(const StepAddress& address, StepThreads& threads,
                                  std::shared_ptr<WorkMeter> meter);

 private:
  struct Located {
    StepAddress::Origin origin;
    Schedule schedule;
    Position position;
  };

  absl::StatusOr<Located> Locate(const StepAddress::Origin& origin);

  std::shared_ptr<const Spec> spec_;
  std::shared_ptr<const Pipeline> pipeline_;
  std::mutex mutex_;
  std::deque<Located> located_;  // The latest origins, since arranging an epoch visits every row.
};

}  // namespace framefeed::internal
