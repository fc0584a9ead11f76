#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "framefeed/core/threads/work_meter.h"
#include "framefeed/pipeline/schedule.h"

namespace framefeed::internal {

// Chooses where and when steps are made, which never changes what they give. A step is named by its
// position, from which any process with the same config derives the same plan. Steps are numbered
// from 0 as they are submitted, and begin in that order. One thread at a time uses an executor, and
// destroying it interrupts the steps that are under way.
class Executor {
 public:
  // Gets a step's number and result, on any thread. It may outlive the executor.
  using Done = std::function<void(int64_t, StepResult)>;

  virtual ~Executor() = default;

  // The step waits until Allow or Await reaches it. Its work counts towards `meter`.
  virtual void Submit(Position position, std::shared_ptr<WorkMeter> meter) = 0;
  // Lets the steps below `end` begin.
  virtual void Allow(int64_t end) = 0;
  // Allows the steps below `end`, and waits until Done has had them. Meanwhile, workers that would
  // be idle may begin the steps below `spare()`, which may submit them. It can be interrupted and
  // called again.
  virtual absl::Status Await(int64_t end, const std::function<int64_t()>& spare) = 0;
  // Whether Await would fail for some step, as when workers could not start, or after a fork.
  virtual bool HasFailed() const = 0;
};

class Pipeline;

// A loader starts a new executor whenever it moves elsewhere.
struct ExecutorFactory {
  std::function<std::unique_ptr<Executor>(std::shared_ptr<const Pipeline>, Schedule,
                                          Executor::Done)>
      start;
};

}  // namespace framefeed::internal
