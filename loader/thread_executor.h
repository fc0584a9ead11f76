#pragma once

#include <memory>

#include "framefeed/loader/executor.h"
#include "framefeed/pipeline/pipeline.h"

namespace framefeed::internal {

// An executor on the spec's number of threads in this process. All of them help with the earliest
// step before any begins a later one.
std::unique_ptr<Executor> StartThreadExecutor(std::shared_ptr<const Pipeline> pipeline,
                                              Schedule schedule, Executor::Done done);

}  // namespace framefeed::internal
