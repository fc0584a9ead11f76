#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/demuxer.h"
#include "framefeed/decode/internal/video_index.h"

// The three ways to index a demuxer's selected stream, cheapest first. The first two give nothing
// if the packets cannot be trusted to stand for the frames.
namespace framefeed::internal {

// Reads the container's table and a few packets.
absl::StatusOr<std::optional<VideoIndex>> IndexFromTable(Demuxer& demuxer);

// Reads every packet.
absl::StatusOr<std::optional<VideoIndex>> IndexFromScan(Demuxer& demuxer);

// Decodes every packet, and keeps a hash of each frame so that later seeks can be verified.
absl::StatusOr<VideoIndex> IndexFromDecode(Demuxer& demuxer);

}  // namespace framefeed::internal
