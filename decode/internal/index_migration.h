#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/demuxer.h"
#include "framefeed/decode/internal/video_index.h"

namespace framefeed::internal {

// Brings a saved index of an earlier version up to date, for version 1 by a look at its entries.
// Nothing if it might give a wrong answer, so that it must be built again. `demuxer` has its stream
// selected, and is not moved.
absl::StatusOr<std::optional<VideoIndex>> MigrateIndex(VideoIndex index, uint32_t version,
                                                       std::shared_ptr<const ByteSource> source,
                                                       Demuxer& demuxer);

}  // namespace framefeed::internal
