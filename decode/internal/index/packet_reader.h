#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/decode/internal/index/video_index.h"

namespace framefeed::internal {

// Reads a packet of an in-place index. False if the file ends first.
absl::StatusOr<bool> ReadInPlace(const ByteSource& source, const VideoIndex::Packet& row,
                                 AVPacket& packet);

// Fetches an index's packets by number, whatever the container's seeking is worth.
class PacketReader {
 public:
  // `index` must outlive it. `demuxer` may be null, or one that has `stream` selected.
  PacketReader(std::shared_ptr<const ByteSource> source, const VideoIndex& index, int stream,
               std::unique_ptr<Demuxer> demuxer);

  // An entry's packet is quickest, or the one after the last. False if it is cut short.
  absl::StatusOr<bool> Read(int32_t number, AVPacket& packet);

  const std::shared_ptr<const ByteSource>& source() const { return source_; }

  // Lets a remote source fetch these packets by one request.
  void WillRead(int32_t first, int32_t last) const;

 private:
  absl::StatusOr<bool> Demux(int32_t number, AVPacket& packet);
  absl::StatusOr<bool> SeekTo(int32_t number, AVPacket& packet);
  absl::StatusOr<bool> ReadFromStart(int32_t number, AVPacket& packet);

  std::shared_ptr<const ByteSource> source_;
  const VideoIndex& index_;
  int stream_;
  std::unique_ptr<Demuxer> demuxer_;
  int32_t next_ = -1;
  bool seeks_work_ = true;
};

}  // namespace framefeed::internal
