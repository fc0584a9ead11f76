#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <memory>

#include "absl/status/status.h"

namespace framefeed::internal {

// Runs task(0), task(1) and so on, started in that order, on threads of its own. One thread at a
// time controls it.
class OrderedWorkers {
 public:
  // `task` must own what it uses, as it may outlive this object.
  OrderedWorkers(int threads, std::function<void(int64_t)> task);
  OrderedWorkers(const OrderedWorkers&) = delete;
  OrderedWorkers& operator=(const OrderedWorkers&) = delete;
  // Interrupts the running tasks. One that is stuck in foreign code is left to end by itself.
  ~OrderedWorkers();

  // Lets the tasks below `end` start.
  void Allow(int64_t end);
  // Allows the tasks below `end` and waits until they are done. It can be interrupted and called
  // again. Fails if one of them has thrown or the threads could not start, and in a forked child,
  // where the threads do not exist.
  absl::Status Await(int64_t end) {
    return Await(end, [] { return 0; });
  }
  // While it waits, threads that would be idle may also start the tasks below `look_ahead()`.
  absl::Status Await(int64_t end, const std::function<int64_t()>& look_ahead);

  // From within a task, lets any of the threads run part(0) to part(count - 1). They come before
  // later tasks, and the task is done when they are. On another thread it runs them at once.
  static void SpawnEach(int64_t count, std::function<void(int64_t)> part);

  bool InForkedChild() const;
  // Whether Await would fail for some task.
  bool HasFailed() const;

 private:
  struct Shared;

  absl::Status StartThreads(int count);
  void Stop();

  pid_t process_;
  std::shared_ptr<Shared> shared_;
};

}  // namespace framefeed::internal
