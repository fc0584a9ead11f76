#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/loader/early_requests.h"

namespace framefeed::internal {

// Threads that make steps, each spread over all of them. Steps begin in the order in which they
// were added, and may belong to different pipelines and ranks.
class StepThreads {
 public:
  // It owns all that the step uses, since a thread that is stuck may outlive the others.
  struct Job {
    std::shared_ptr<const Pipeline> pipeline;
    Schedule schedule;
    Position position;
    std::shared_ptr<WorkMeter> meter;
    std::shared_ptr<EarlyRequests> early_requests;
    std::function<void(StepResult)> done;  // Called on one of the threads.
  };

  explicit StepThreads(int threads);

  // Returns the job's number, counted from 0. It waits until `workers()` allow that number.
  // Thread-safe. Requires that the process has not forked.
  int64_t Add(Job job);

  OrderedWorkers& workers() { return workers_; }
  const OrderedWorkers& workers() const { return workers_; }

 private:
  struct Waiting;

  std::shared_ptr<Waiting> waiting_;
  OrderedWorkers workers_;
};

}  // namespace framefeed::internal
