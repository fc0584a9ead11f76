#pragma once

#include <cstdint>
#include <filesystem>

#include "absl/status/status.h"
#include "framefeed/pipeline/batch.h"

namespace framefeed::command {

// Writes NUMBER_FIELD.npy for each tensor, NUMBER_FIELD_SAMPLE.npy for per-sample tensors, and
// NUMBER_meta.json with an object per sample for the rest.
absl::Status WriteBatch(const std::filesystem::path& folder, int64_t number, const Batch& batch);

}  // namespace framefeed::command
