#pragma once

#include "framefeed/datasets/youtube_vis/vis_file.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

// Every track of the result has as many frames as its video. The file is read `piece_bytes` at a
// time. Errors name the file, the record and the cause. Under `framefeed check`, each bad record is
// reported and left out.
absl::StatusOr<VisFile> ParseVisFile(const ByteSource& source, bool needs_annotations = true,
                                     int64_t piece_bytes = 4 << 20);

}  // namespace framefeed::internal
