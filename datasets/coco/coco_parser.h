#pragma once

#include "framefeed/datasets/coco/coco_file.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// Errors name the file, the record and the cause.
absl::StatusOr<CocoFile> ParseCocoFile(const ByteSource& source);

}  // namespace framefeed::internal
