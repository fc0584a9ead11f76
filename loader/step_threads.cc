#include "framefeed/loader/step_threads.h"

#include <map>
#include <mutex>
#include <utility>

namespace framefeed::internal {

namespace {

// Spreads the parts of one step over the threads.
class StepTasks final : public TaskGroup {
 public:
  static void Run(StepThreads::Job started) {
    const auto tasks = std::make_shared<StepTasks>(std::move(started));
    const StepThreads::Job& job = tasks->job_;
    const WorkScope decoding(Work::kDecoding, job.meter.get());
    job.pipeline->MakeStep(job.schedule.PlanOf(job.position), tasks);
  }

  explicit StepTasks(StepThreads::Job job) : job_(std::move(job)) {}

  void Spawn(int64_t count, std::function<void(int64_t)> part) override {
    OrderedWorkers::SpawnEach(count, [meter = job_.meter, part = std::move(part)](int64_t number) {
      const WorkScope decoding(Work::kDecoding, meter.get());
      part(number);
    });
  }

  void OnVisit(int64_t visit) override { job_.early_requests->Begin(job_.position, visit); }
  void OnDone(StepResult result) override { job_.done(std::move(result)); }

 private:
  StepThreads::Job job_;
};

}  // namespace

struct StepThreads::Waiting {
  Job Take(int64_t number) {
    const std::lock_guard lock(mutex);
    return std::move(jobs.extract(number).mapped());
  }

  std::mutex mutex;
  std::map<int64_t, Job> jobs;  // By number.
  int64_t added = 0;
};

StepThreads::StepThreads(int threads)
    : waiting_(std::make_shared<Waiting>()),
      workers_(threads,
               [waiting = waiting_](int64_t number) { StepTasks::Run(waiting->Take(number)); }) {}

int64_t StepThreads::Add(Job job) {
  const std::lock_guard lock(waiting_->mutex);
  waiting_->jobs.emplace(waiting_->added, std::move(job));
  return waiting_->added++;
}

}  // namespace framefeed::internal
