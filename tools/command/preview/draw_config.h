#pragma once

#include <functional>

#include "framefeed/core/data/tensor.h"
#include "framefeed/core/status.h"
#include "framefeed/pipeline/loader_config.pb.h"

namespace framefeed::command {

struct Drawing {
  Tensor sheet;
  int samples = 0;
};

// The first samples of the first epoch, as a loader makes them. `on_bad_sample` gets the errors
// that on_error passes over.
absl::StatusOr<Drawing> DrawConfig(LoaderConfig config, int samples,
                                   const std::function<void(const absl::Status&)>& on_bad_sample);

}  // namespace framefeed::command
