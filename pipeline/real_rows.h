#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/pipeline/step.h"

// A batch's real rows come first. The others repeat samples, to fill the batch or so that no rank
// has fewer batches.

namespace framefeed::internal {

// How many of a batch's slots give a real row. A replacement is one if `counts_replacements`.
int64_t CountRealRows(const StepPlan& plan, const std::vector<SlotResult>& slots,
                      bool counts_replacements);

// Drops the reports of samples that were tried only to fill a batch. In evaluation, each of those
// is reported by the batch that it belongs to.
void ForgetBadFillers(const StepPlan& plan, std::vector<SlotResult>& slots);

// Adds the field is_real_row.
absl::Status MarkRealRows(int64_t count, Batch& batch);
absl::Status MarkRealRows(int64_t count, std::vector<Sample>& samples);

}  // namespace framefeed::internal
