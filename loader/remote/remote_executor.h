#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/loader/executor.h"
#include "framefeed/pipeline/pipeline.h"

namespace framefeed::internal {

// A step that a loader wants from another process's StepServer.
struct RemoteStep {
  StepAddress address;
  int64_t visits = 0;
  // With a cache, the name of each visit's sample. The machine that had a file last may hold it.
  std::vector<std::string> cached_names;
  std::shared_ptr<WorkMeter> meter;  // What the worker has counted belongs here.

  // Any thread may call these. The step is no longer wanted once its loader has moved elsewhere.
  std::function<bool()> is_wanted;
  // Takes the step's result, or an error that ends the epoch. Call it at most once.
  std::function<void(absl::StatusOr<StepResult>)> finish;
};

// Has a step made, sooner or later. It must not wait for that.
using SendStep = std::function<absl::Status(RemoteStep)>;

// An executor that sends each step off once it is allowed. Results may come in any order.
std::unique_ptr<Executor> StartRemoteExecutor(SendStep send,
                                              std::shared_ptr<const Pipeline> pipeline,
                                              Schedule schedule, Executor::Done done);

}  // namespace framefeed::internal
