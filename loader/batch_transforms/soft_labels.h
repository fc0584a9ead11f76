#pragma once

#include "absl/status/statusor.h"
#include "framefeed/pipeline/batch.h"

namespace framefeed::internal {

// float32 (B, classes), from a batch's `labels` if each sample may have several, and otherwise from
// its `label`. `classes` is 0 if it is not known.
absl::StatusOr<Tensor> SoftLabelsOf(const Batch& batch, int64_t classes, double smoothing);

}  // namespace framefeed::internal
