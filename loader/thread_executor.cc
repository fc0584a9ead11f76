#include "framefeed/loader/thread_executor.h"

#include <optional>
#include <utility>

#include "framefeed/loader/step_threads.h"

namespace framefeed::internal {

namespace {

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(std::shared_ptr<const Pipeline> pipeline, Schedule schedule, Done done)
      : pipeline_(std::move(pipeline)),
        schedule_(std::move(schedule)),
        done_(std::move(done)),
        threads_(schedule_.spec().threads) {}

  void Submit(Position position, std::shared_ptr<WorkMeter> meter) override {
    // The parent's threads may have held a lock. Await tells the child why nothing is made.
    if (threads_.workers().InForkedChild()) return;
    if (position.epoch() != epoch_) {
      early_requests_ = std::make_shared<EarlyRequests>(pipeline_, schedule_, position);
      epoch_ = position.epoch();
    }
    threads_.Add({pipeline_, schedule_, std::move(position), std::move(meter), early_requests_,
                  std::bind_front(done_, submitted_)});
    ++submitted_;
  }

  void Allow(int64_t end) override { threads_.workers().Allow(end); }
  absl::Status Await(int64_t end, const std::function<int64_t()>& spare) override {
    return threads_.workers().Await(end, spare);
  }
  bool HasFailed() const override { return threads_.workers().HasFailed(); }

 private:
  std::shared_ptr<const Pipeline> pipeline_;
  Schedule schedule_;
  Done done_;
  int64_t submitted_ = 0;
  // These two are those of the latest step.
  std::optional<int64_t> epoch_;
  std::shared_ptr<EarlyRequests> early_requests_;
  StepThreads threads_;
};

}  // namespace

std::unique_ptr<Executor> StartThreadExecutor(std::shared_ptr<const Pipeline> pipeline,
                                              Schedule schedule, Executor::Done done) {
  return std::make_unique<ThreadExecutor>(std::move(pipeline), std::move(schedule),
                                          std::move(done));
}

}  // namespace framefeed::internal
