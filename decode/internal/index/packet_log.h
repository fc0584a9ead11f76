#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

// The packets met while indexing, and the steps from them to an index that all methods share.
class PacketLog {
 public:
  struct Row {
    int64_t pts = AV_NOPTS_VALUE;
    int64_t duration = 0;
    uint64_t headers = 0;  // As in PacketFacts.
    int64_t cluster = 0;   // As in an entry.
    bool is_entry = false;
    bool shown = true;
    bool discarded = false;  // By an edit list.
  };

  // `demuxer` must outlive it.
  PacketLog(const Demuxer& demuxer, VideoIndex::Method method);

  void Reserve(int64_t count) {
    rows.reserve(count);
    packets.reserve(count);
  }

  // Takes key packets for entries, and packets that an edit list discards for hidden.
  absl::Status Add(const AVPacket& packet);

  // Packets must come in order.
  void NoteHeaders(int32_t packet, const PacketFacts& facts);

  // Whether an edit list jumps, so that packets are hidden in the midst of the video.
  bool HasSeveralEdits() const;

  // Requires `frames`, with their file timestamps.
  VideoIndex Finish() &&;

  std::vector<Row> rows;
  // These two are packed into the index at the end.
  std::vector<VideoIndex::Packet> packets;
  std::vector<VideoIndex::Frame> frames;
  VideoIndex index;

 private:
  const Demuxer& demuxer_;
  int64_t nominal_duration_;
};

}  // namespace framefeed::internal
