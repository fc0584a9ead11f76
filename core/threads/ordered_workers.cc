#include "framefeed/core/threads/ordered_workers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {
namespace {
constexpr std::chrono::milliseconds kInterruptPoll(50);
constexpr std::chrono::milliseconds kShutdownGrace(500);
}  // namespace

struct OrderedWorkers::Shared {
  static constexpr int64_t kIdle = INT64_MAX;

  void Work(int thread) {
    // The first exception would allocate this thread's record of exceptions, and abort if it
    // cannot.
    std::ignore = std::current_exception();
    const InterruptScope scope([this] { return stopping.load(); });
    std::unique_lock lock(mutex);
    while (true) {
      work_allowed.wait(lock, [this] { return stopping || (next < allowed && failure.ok()); });
      if (stopping) return;
      const int64_t number = running[thread] = next++;
      lock.unlock();
      const absl::Status status = Run(number);
      lock.lock();
      if (!status.ok() && number < failed_task) {
        failure = status;
        failed_task = number;
      }
      running[thread] = kIdle;
      task_done.notify_all();
    }
  }

  absl::Status Run(int64_t number) const try {
    task(number);
    return absl::OkStatus();
  } catch (...) {
    return StatusOfException();
  }

  int64_t FirstUnfinished() const { return std::min(next, std::ranges::min(running)); }

  std::function<void(int64_t)> task;
  std::vector<std::thread> threads;
  std::atomic<bool> stopping = false;
  std::mutex mutex;
  std::condition_variable work_allowed;
  std::condition_variable task_done;
  int64_t next = 0;
  int64_t allowed = 0;
  std::vector<int64_t> running;  // Each thread's task.
  absl::Status failure;
  int64_t failed_task = kIdle;
};

OrderedWorkers::OrderedWorkers(int threads, std::function<void(int64_t)> task)
    : process_(getpid()), shared_(std::make_shared<Shared>()) {
  shared_->task = std::move(task);
  shared_->running.assign(std::max(threads, 1), Shared::kIdle);
  shared_->threads.reserve(threads);
  absl::Status status = Guarded([&] { return StartThreads(threads); });
  if (status.ok()) return;
  Stop();
  shared_->failure = std::move(status);
  shared_->failed_task = -1;
}

absl::Status OrderedWorkers::StartThreads(int count) try {
  for (int i = 0; i < count; ++i) {
    // In a forked child these references are never dropped, so the state is abandoned there.
    shared_->threads.emplace_back([shared = shared_, i] { shared->Work(i); });
    pthread_setname_np(shared_->threads.back().native_handle(), "framefeed");
  }
  return absl::OkStatus();
} catch (const std::system_error& error) {
  return absl::ResourceExhaustedError(absl::StrCat("only ", shared_->threads.size(), " of ", count,
                                                   " threads can start (", error.what(),
                                                   "); lower `threads`"));
}

OrderedWorkers::~OrderedWorkers() {
  if (!InForkedChild()) Stop();
}

void OrderedWorkers::Stop() {
  std::unique_lock lock(shared_->mutex);
  shared_->stopping = true;
  shared_->work_allowed.notify_all();
  const bool idle = shared_->task_done.wait_for(
      lock, kShutdownGrace, [this] { return std::ranges::min(shared_->running) == Shared::kIdle; });
  lock.unlock();
  for (std::thread& thread : shared_->threads) idle ? thread.join() : thread.detach();
  shared_->threads.clear();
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
  const auto done = [&] { return shared_->failed_task < end || shared_->FirstUnfinished() >= end; };
  while (true) {
    if (std::unique_lock lock(shared_->mutex);
        shared_->task_done.wait_for(lock, kInterruptPoll, done)) {
      return shared_->failed_task < end ? shared_->failure : absl::OkStatus();
    }
    FF_RETURN_IF_ERROR(CheckInterrupt());
  }
}

}  // namespace framefeed::internal
