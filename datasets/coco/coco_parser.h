#pragma once

#include "framefeed/datasets/coco/coco_file.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// What a config uses of a file. Faults in the rest are no errors.
enum class CocoNeeds { kImages, kBoxes, kMasks };

// Errors name the file, the record and the cause. Under `framefeed check`, each bad record is
// reported and left out.
absl::StatusOr<CocoFile> ParseCocoFile(const ByteSource& source,
                                       CocoNeeds needs = CocoNeeds::kMasks);

}  // namespace framefeed::internal
