#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/index/video_index.h"

// The three ways to index a demuxer's selected stream, cheapest first. The first two give nothing
// if the packets cannot be trusted to stand for the frames.
namespace framefeed::internal {

// Reads the container's table, a few packets, and the first bytes of each key packet.
absl::StatusOr<std::optional<VideoIndex>> IndexFromTable(Demuxer& demuxer);

// Reads every packet.
absl::StatusOr<std::optional<VideoIndex>> IndexFromScan(Demuxer& demuxer);

// Decodes every packet, and keeps a hash of each frame so that later seeks can be verified.
absl::StatusOr<VideoIndex> IndexFromDecode(Demuxer& demuxer);

// Sets the index's size and orientation by decoding an entry. False if that fails.
bool DescribePicture(const AVStream& stream, AVPacket& entry, VideoIndex& index);

}  // namespace framefeed::internal
