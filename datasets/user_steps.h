#pragma once

#include <utility>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status_marks.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/render/shared_frames.h"
#include "framefeed/sampling/orders/request.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::internal {

// Applies a config's transforms, and marks the errors that came from a user's own code. The
// sample's final step is kept from them, so that none can lose it.
inline absl::Status ApplySteps(const Transform& steps, const Request& request, Sample& sample,
                               Random random) {
  const WorkScope transforming(Work::kTransforming);
  sample.context = request.context;
  if (request.frame_cache) ShareFrames(sample, request.frame_cache);
  auto final_step = std::exchange(sample.final_step, nullptr);
  const absl::Status status = Guarded([&] { return steps.Apply(sample, random); });
  sample.final_step = std::move(final_step);
  // framefeed's own transforms give none of these codes.
  const bool from_user =
      absl::IsUnknown(status) || absl::IsInternal(status) || absl::IsUnimplemented(status);
  return from_user ? Marked(status, Mark::kTransformFailed) : status;
}

}  // namespace framefeed::internal
