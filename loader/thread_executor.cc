#include "framefeed/loader/thread_executor.h"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/loader/early_requests.h"

namespace framefeed::internal {

namespace {

struct Job {
  Position position;
  std::shared_ptr<WorkMeter> meter;
  std::shared_ptr<EarlyRequests> early_requests;
};

// What the threads use. They share it, since one that is stuck may outlive the executor.
struct Shared {
  Shared(std::shared_ptr<const Pipeline> pipeline, Schedule schedule, Executor::Done done)
      : pipeline(std::move(pipeline)), schedule(std::move(schedule)), done(std::move(done)) {}

  std::shared_ptr<const Pipeline> pipeline;
  Schedule schedule;
  Executor::Done done;
  std::mutex mutex;
  std::map<int64_t, Job> waiting;  // By number.
};

// Spreads the parts of one step over the threads.
class StepTasks final : public TaskGroup {
 public:
  static void Run(const std::shared_ptr<Shared>& shared, int64_t number) {
    std::unique_lock lock(shared->mutex);
    auto node = shared->waiting.extract(number);
    lock.unlock();
    const auto tasks = std::make_shared<StepTasks>(shared, number, std::move(node.mapped()));
    const WorkScope decoding(Work::kDecoding, tasks->job_.meter.get());
    shared->pipeline->MakeStep(shared->schedule.PlanOf(tasks->job_.position), tasks);
  }

  StepTasks(std::shared_ptr<Shared> shared, int64_t number, Job job)
      : shared_(std::move(shared)), number_(number), job_(std::move(job)) {}

  void Spawn(int64_t count, std::function<void(int64_t)> part) override {
    OrderedWorkers::SpawnEach(count, [meter = job_.meter, part = std::move(part)](int64_t number) {
      const WorkScope decoding(Work::kDecoding, meter.get());
      part(number);
    });
  }

  void OnVisit(int64_t visit) override { job_.early_requests->Begin(job_.position, visit); }
  void OnDone(StepResult result) override { shared_->done(number_, std::move(result)); }

 private:
  std::shared_ptr<Shared> shared_;
  int64_t number_;
  Job job_;
};

class ThreadExecutor final : public Executor {
 public:
  explicit ThreadExecutor(std::shared_ptr<Shared> shared)
      : shared_(std::move(shared)),
        workers_(shared_->schedule.spec().threads,
                 [shared = shared_](int64_t number) { StepTasks::Run(shared, number); }) {}

  void Submit(Position position, std::shared_ptr<WorkMeter> meter) override {
    // The parent's threads may have held the lock. Await tells the child why nothing is made.
    if (workers_.InForkedChild()) return;
    if (position.epoch() != epoch_) {
      early_requests_ =
          std::make_shared<EarlyRequests>(shared_->pipeline, shared_->schedule, position);
      epoch_ = position.epoch();
    }
    const std::lock_guard lock(shared_->mutex);
    shared_->waiting.emplace(submitted_,
                             Job{std::move(position), std::move(meter), early_requests_});
    ++submitted_;
  }

  void Allow(int64_t end) override { workers_.Allow(end); }
  absl::Status Await(int64_t end, const std::function<int64_t()>& spare) override {
    return workers_.Await(end, spare);
  }
  bool HasFailed() const override { return workers_.HasFailed(); }

 private:
  std::shared_ptr<Shared> shared_;
  int64_t submitted_ = 0;
  // These two are those of the latest step.
  std::optional<int64_t> epoch_;
  std::shared_ptr<EarlyRequests> early_requests_;
  OrderedWorkers workers_;
};

}  // namespace

std::unique_ptr<Executor> StartThreadExecutor(std::shared_ptr<const Pipeline> pipeline,
                                              Schedule schedule, Executor::Done done) {
  return std::make_unique<ThreadExecutor>(
      std::make_shared<Shared>(std::move(pipeline), std::move(schedule), std::move(done)));
}

}  // namespace framefeed::internal
