#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/index/packet_log.h"

namespace framefeed::internal {

// Every packet of the selected stream, without its bytes. Requires demuxer.has_table().
absl::StatusOr<PacketLog> ReadMp4Table(Demuxer& demuxer);

// The two ways to that result. FFmpeg gives times of showing only packet by packet, which is slow
// for a long video. The short cut adds the file's composition offsets to FFmpeg's list of samples,
// and gives nothing unless the track is plain and the result agrees with FFmpeg's packets at both
// ends.
absl::StatusOr<PacketLog> ReadMp4TableByPackets(Demuxer& demuxer);
absl::StatusOr<std::optional<PacketLog>> ReadMp4TableAtOnce(Demuxer& demuxer);

}  // namespace framefeed::internal
