#include "framefeed/core/threads/ordered_workers.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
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
  using Function = std::function<void(int64_t)>;

  struct Parts {
    std::shared_ptr<const Function> function;
    int64_t count = 0;
    int64_t started = 0;
  };

  // What SpawnEach adds to on this thread.
  static inline thread_local Shared* current = nullptr;
  static inline thread_local int64_t current_task = 0;

  void Work(int thread) {
    // The first exception would allocate this thread's record of exceptions, and abort if it
    // cannot.
    std::ignore = std::current_exception();
    const InterruptScope scope([this] { return stopping.load(); });
    current = this;
    std::unique_lock lock(mutex);
    while (true) {
      work_allowed.wait(lock, [this] { return stopping || !parts.empty() || MayStartTask(); });
      if (stopping) return;
      current_task = running[thread] = parts.empty() ? next++ : parts.begin()->first;
      auto [part, number] = TakePart();
      lock.unlock();
      const absl::Status status = part ? Run(*part, number) : Run(task, current_task);
      part.reset();  // What it owns may need other locks.
      lock.lock();
      if (!status.ok() && current_task < failed_task) {
        failure = status;
        failed_task = current_task;
      }
      running[thread] = kIdle;
      if (FirstUnfinished() > current_task || !failure.ok() || stopping) task_done.notify_all();
    }
  }

  // Each idle thread that is woken costs two context switches, so only as many wake as get work.
  void Wake(int64_t count) {
    for (count = std::min<int64_t>(count, std::ssize(running)); count > 0; --count)
      work_allowed.notify_one();
  }

  // Sets `allowed` or `allowed_for_now`.
  void SetLimit(int64_t& limit, int64_t end) {
    const int64_t before = std::max({allowed, allowed_for_now, next});
    limit = end;
    Wake(end - before);
  }

  bool MayStartTask() const { return next < std::max(allowed, allowed_for_now) && failure.ok(); }

  // Null if none is waiting.
  std::pair<std::shared_ptr<const Function>, int64_t> TakePart() {
    if (parts.empty()) return {};
    Parts& first = parts.begin()->second;
    std::pair taken(first.function, first.started++);
    if (first.started == first.count) parts.erase(parts.begin());
    return taken;
  }

  static absl::Status Run(const Function& function, int64_t number) try {
    function(number);
    return absl::OkStatus();
  } catch (...) {
    return StatusOfException();
  }

  int64_t FirstUnfinished() const {
    return std::min(
        {next, std::ranges::min(running), parts.empty() ? kIdle : parts.begin()->first});
  }

  std::function<void(int64_t)> task;
  std::vector<std::thread> threads;
  std::atomic<bool> stopping = false;
  std::mutex mutex;
  std::condition_variable work_allowed;
  std::condition_variable task_done;
  int64_t next = 0;
  int64_t allowed = 0;
  int64_t allowed_for_now = 0;
  std::multimap<int64_t, Parts> parts;  // By task, and its latest first.
  std::vector<int64_t> running;         // Each thread's task.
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

bool OrderedWorkers::HasFailed() const {
  if (InForkedChild()) return true;
  const std::lock_guard lock(shared_->mutex);
  return !shared_->failure.ok();
}

void OrderedWorkers::Allow(int64_t end) {
  if (InForkedChild()) return;
  const std::lock_guard lock(shared_->mutex);
  shared_->SetLimit(shared_->allowed, std::max(shared_->allowed, end));
}

void OrderedWorkers::SpawnEach(int64_t count, std::function<void(int64_t)> part) {
  Shared* const shared = Shared::current;
  if (shared == nullptr || count < 2) {
    for (int64_t number = 0; number < count; ++number) part(number);
    return;
  }
  const auto function = std::make_shared<const Shared::Function>(std::move(part));
  const std::lock_guard lock(shared->mutex);
  shared->parts.emplace_hint(shared->parts.lower_bound(Shared::current_task), Shared::current_task,
                             Shared::Parts{function, count});
  shared->Wake(count);
}

absl::Status OrderedWorkers::Await(int64_t end, const std::function<int64_t()>& look_ahead) {
  if (InForkedChild()) {
    return absl::AbortedError(
        "a running loader cannot be used after a fork; start an epoch in this process");
  }
  Allow(end);
  const auto done = [&] { return shared_->failed_task < end || shared_->FirstUnfinished() >= end; };
  const absl::Cleanup stop_looking_ahead = [this] {
    const std::lock_guard lock(shared_->mutex);
    shared_->allowed_for_now = 0;
  };
  while (true) {
    const int64_t ahead = look_ahead();
    std::unique_lock lock(shared_->mutex);
    if (!done()) shared_->SetLimit(shared_->allowed_for_now, ahead);
    if (shared_->task_done.wait_for(lock, kInterruptPoll, done))
      return shared_->failed_task < end ? shared_->failure : absl::OkStatus();
    lock.unlock();
    FF_RETURN_IF_ERROR(CheckInterrupt());
  }
}

}  // namespace framefeed::internal
