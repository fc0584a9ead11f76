#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/status.h"

// Which errors make a bad sample, and which sample that is.

namespace framefeed::internal {

// Whether on_error applies to an error: the fault is the file's, or that of a user's own code.
bool CostsOnlyItsSample(const absl::Status& status);

// Marks the error of a sample that is made of others as that of the sample `index`, unless it
// blames one already. Requires an error.
absl::Status BlameSample(absl::Status status, int64_t index);

// Nothing if the error is that of the sample that was asked for.
std::optional<int64_t> SampleBlamedBy(const absl::Status& status);

}  // namespace framefeed::internal
