#include "framefeed/loader/remote/remote_executor.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <utility>

#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {

namespace {

constexpr std::chrono::milliseconds kInterruptPoll(50);

// The steps that have been sent and have not come back.
class InFlight {
 public:
  explicit InFlight(Executor::Done done) : done_(std::move(done)) {}

  void Add(int64_t number) {
    const std::lock_guard lock(mutex_);
    numbers_.insert(number);
  }

  void Finish(int64_t number, absl::StatusOr<StepResult> result) {
    if (result.ok()) done_(number, std::move(*result));
    const std::lock_guard lock(mutex_);
    numbers_.erase(number);
    if (!result.ok() && number < failed_number_) {
      failure_ = result.status();
      failed_number_ = number;
    }
    finished_.notify_all();
  }

  // Waits a short while, or until any step comes back. True once all below `end` have. It fails if
  // one of those has failed.
  absl::StatusOr<bool> WaitFor(int64_t end) {
    std::unique_lock lock(mutex_);
    const auto are_back = [&] { return numbers_.empty() || *numbers_.begin() >= end; };
    if (!are_back() && failed_number_ >= end) finished_.wait_for(lock, kInterruptPoll);
    if (failed_number_ < end) return failure_;
    return are_back();
  }

  int64_t size() const {
    const std::lock_guard lock(mutex_);
    return std::ssize(numbers_);
  }

  bool HasFailed() const {
    const std::lock_guard lock(mutex_);
    return !failure_.ok();
  }

 private:
  Executor::Done done_;
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  std::set<int64_t> numbers_;
  absl::Status failure_;
  int64_t failed_number_ = INT64_MAX;
};

class RemoteExecutor final : public Executor {
 public:
  RemoteExecutor(SendStep send, std::shared_ptr<const Pipeline> pipeline, Schedule schedule,
                 Done done)
      : send_(std::move(send)),
        pipeline_(std::move(pipeline)),
        schedule_(std::move(schedule)),
        in_flight_(std::make_shared<InFlight>(std::move(done))) {}

  void Submit(Position position, std::shared_ptr<WorkMeter> meter) override {
    unsent_.emplace_back(std::move(position), std::move(meter));
  }

  void Allow(int64_t end) override {
    while (!InForkedChild() && sent_ < end && !unsent_.empty()) SendNext();
  }

  absl::Status Await(int64_t end, const std::function<int64_t()>& spare) override {
    if (InForkedChild())
      return absl::AbortedError("a loader's workers cannot be used after a fork");
    Allow(end);
    const Spec& spec = schedule_.spec();
    while (true) {
      FF_ASSIGN_OR_RETURN(const bool are_back, in_flight_->WaitFor(end));
      if (are_back) return absl::OkStatus();
      // A step that has overtaken a slow one has left a worker idle, which may go on.
      const int64_t idle = spec.prefetch / spec.repeats.batches - in_flight_->size();
      if (idle > 0) Allow(std::min(spare(), sent_ + idle));
      FF_RETURN_IF_ERROR(CheckInterrupt());
    }
  }

  bool HasFailed() const override { return InForkedChild() || in_flight_->HasFailed(); }

 private:
  bool InForkedChild() const { return getpid() != process_; }

  void SendNext() {
    const auto& [position, meter] = unsent_.front();
    const std::weak_ptr<InFlight> in_flight = in_flight_;
    RemoteStep step = {.address = schedule_.AddressOf(position),
                       .visits = Schedule::VisitsAt(position),
                       .meter = meter,
                       .is_wanted = [in_flight] { return !in_flight.expired(); },
                       .finish =
                           [in_flight, number = sent_](absl::StatusOr<StepResult> result) {
                             if (const auto wanting = in_flight.lock())
                               wanting->Finish(number, std::move(result));
                           }};
    for (int64_t visit = 0; schedule_.spec().resources.cache && visit < step.visits; ++visit)
      step.cached_names.push_back(pipeline_->NameOf(schedule_.RequestAt(position, visit).index));
    in_flight_->Add(sent_);
    if (absl::Status sent = send_(std::move(step)); !sent.ok())
      in_flight_->Finish(sent_, std::move(sent));
    unsent_.pop_front();
    ++sent_;
  }

  SendStep send_;
  std::shared_ptr<const Pipeline> pipeline_;
  Schedule schedule_;
  pid_t process_ = getpid();
  std::deque<std::pair<Position, std::shared_ptr<WorkMeter>>> unsent_;
  int64_t sent_ = 0;
  std::shared_ptr<InFlight> in_flight_;  // A step refers to it weakly.
};

}  // namespace

std::unique_ptr<Executor> StartRemoteExecutor(SendStep send,
                                              std::shared_ptr<const Pipeline> pipeline,
                                              Schedule schedule, Executor::Done done) {
  return std::make_unique<RemoteExecutor>(std::move(send), std::move(pipeline), std::move(schedule),
                                          std::move(done));
}

}  // namespace framefeed::internal
