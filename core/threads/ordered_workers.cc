#include "framefeed/core/threads/ordered_workers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {
namespace {
constexpr std::chrono::milliseconds kInterruptPoll(50);
constexpr std::chrono::milliseconds kShutdownGrace(500);
}  // namespace

struct OrderedWorkers::Shared {
  void Work() {
    const InterruptScope scope([this] { return stopping.load(); });
    std::unique_lock lock(mutex);
    while (true) {
      work_allowed.wait(lock, [this] { return stopping || next < allowed; });
      if (stopping) return;
      const int64_t number = next++;
      running.insert(number);
      lock.unlock();
      task(number);
      lock.lock();
      running.erase(number);
      task_done.notify_all();
    }
  }

  std::function<void(int64_t)> task;
  std::vector<std::thread> threads;
  std::atomic<bool> stopping = false;
  std::mutex mutex;
  std::condition_variable work_allowed;
  std::condition_variable task_done;
  int64_t next = 0;
  int64_t allowed = 0;
  std::set<int64_t> running;
};

OrderedWorkers::OrderedWorkers(int threads, std::function<void(int64_t)> task)
    : process_(getpid()), shared_(std::make_shared<Shared>()) {
  shared_->task = std::move(task);
  for (int i = 0; i < threads; ++i) {
    // In a forked child these references are never dropped, so the state is abandoned there.
    shared_->threads.emplace_back([shared = shared_] { shared->Work(); });
    pthread_setname_np(shared_->threads.back().native_handle(), "framefeed");
  }
}

OrderedWorkers::~OrderedWorkers() {
  if (InForkedChild()) return;
  std::unique_lock lock(shared_->mutex);
  shared_->stopping = true;
  shared_->work_allowed.notify_all();
  const bool idle = shared_->task_done.wait_for(lock, kShutdownGrace,
                                                [this] { return shared_->running.empty(); });
  lock.unlock();
  for (std::thread& thread : shared_->threads) idle ? thread.join() : thread.detach();
}

bool OrderedWorkers::InForkedChild() const { return getpid() != process_; }

void OrderedWorkers::Allow(int64_t end) {
  if (InForkedChild()) return;
  const std::lock_guard lock(shared_->mutex);
  shared_->allowed = std::max(shared_->allowed, end);
  shared_->work_allowed.notify_all();
}

absl::Status OrderedWorkers::Await(int64_t end) {
  if (InForkedChild()) {
    return absl::AbortedError(
        "a running loader cannot be used after a fork; start an epoch in this process");
  }
  Allow(end);
  const auto done = [&] {
    return shared_->next >= end && (shared_->running.empty() || *shared_->running.begin() >= end);
  };
  while (true) {
    if (std::unique_lock lock(shared_->mutex);
        shared_->task_done.wait_for(lock, kInterruptPoll, done)) {
      return absl::OkStatus();
    }
    FF_RETURN_IF_ERROR(CheckInterrupt());
  }
}

}  // namespace framefeed::internal
