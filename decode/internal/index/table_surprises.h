#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/index/video_file.h"

// An index by table has seen only some of a file's packets. These deal with what a read finds in
// the others.
namespace framefeed::internal {

// Whether the packet changes headers or may splice the stream, and the index knows nothing of it.
bool SurprisesTable(const VideoFile& file, int32_t packet, const PacketFacts& facts);

// Scans the file and sets its `rescan`, unless another reader has done so.
absl::Status RescanFile(const VideoFile& file, std::shared_ptr<const ByteSource> source);

// The index that knows the file's changes of headers, or null if the file was not scanned again.
// An error if the table's frames have proved wrong.
absl::StatusOr<std::shared_ptr<const VideoIndex>> RescannedIndex(const VideoFile& file);

}  // namespace framefeed::internal
