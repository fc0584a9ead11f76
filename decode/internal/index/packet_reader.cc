#include "framefeed/decode/internal/index/packet_reader.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"

namespace framefeed::internal {

absl::StatusOr<bool> ReadInPlace(const ByteSource& source, const VideoIndex::Packet& row,
                                 AVPacket& packet) {
  av_packet_unref(&packet);
  if (row.size > source.size() - row.position) return false;
  if (av_new_packet(&packet, row.size) < 0) return OutOfMemory();
  FF_ASSIGN_OR_RETURN(
      const int64_t count,
      source.ReadAt(row.position, std::as_writable_bytes(std::span(packet.data, row.size))));
  return count == row.size;
}

PacketReader::PacketReader(std::shared_ptr<const ByteSource> source, const VideoIndex& index,
                           int stream, std::unique_ptr<Demuxer> demuxer)
    : source_(std::move(source)),
      index_(index),
      stream_(stream),
      demuxer_(index.in_place ? nullptr : std::move(demuxer)) {}

absl::StatusOr<bool> PacketReader::Read(int32_t number, AVPacket& packet) {
  if (index_.in_place) return ReadInPlace(*source_, index_.packets[number], packet);
  const absl::StatusOr<bool> found = Demux(number, packet);
  if (found.ok() && *found) {
    next_ = number + 1;
    return true;
  }
  // After a failed read the demuxer's state is unknown.
  demuxer_.reset();
  next_ = -1;
  return found.ok() ? DataLoss("its content changed after it was indexed") : found.status();
}

void PacketReader::WillRead(int32_t first, int32_t last) const {
  if (first > last) return;
  const int64_t start = index_.packets[first].position;
  const VideoIndex::Packet end = index_.packets[last];
  if (start >= 0 && end.position >= start)
    source_->WillRead(start, end.position + end.size - start);
}

absl::StatusOr<bool> PacketReader::Demux(int32_t number, AVPacket& packet) {
  if (!demuxer_) {
    FF_ASSIGN_OR_RETURN(demuxer_, Demuxer::Open(source_, AVMEDIA_TYPE_VIDEO));
    FF_RETURN_IF_ERROR(demuxer_->Select(stream_));
  }
  if (number == next_) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(packet));
    if (more && packet.size == index_.packets[number].size) return true;
    seeks_work_ = false;
  } else if (number > 0 && seeks_work_) {
    FF_ASSIGN_OR_RETURN(const bool found, SeekTo(number, packet));
    if (found) return true;
  }
  return ReadFromStart(number, packet);
}

// Aims at the packet, then at ever earlier entries, and reads on until it comes by.
absl::StatusOr<bool> PacketReader::SeekTo(int32_t number, AVPacket& packet) {
  const VideoIndex::Packet wanted = index_.packets[number];
  // Streams of this kind resynchronise anywhere, and their timestamps may jump.
  const bool by_byte =
      (demuxer_->format().iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0;
  const int64_t entry =
      std::ranges::upper_bound(index_.entries, number, {}, &VideoIndex::Entry::packet) -
      index_.entries.begin() - 1;
  for (int64_t back = 0; back < entry && back < 4; back = 2 * back + 1) {
    const VideoIndex::Entry& start = index_.entries[entry - back];
    const VideoIndex::Packet aim = index_.packets[start.packet];
    const bool moved = (by_byte && demuxer_->SeekToByte(aim.position)) ||
                       demuxer_->SeekToCluster(start.cluster, aim.seek_time) ||
                       demuxer_->SeekToTimestamp(aim.seek_time);
    if (!moved) continue;
    while (true) {
      FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(packet));
      if (more && packet.pos == wanted.position && packet.size == wanted.size) return true;
      if (!more || packet.pos >= wanted.position) break;
    }
  }
  return false;
}

absl::StatusOr<bool> PacketReader::ReadFromStart(int32_t number, AVPacket& packet) {
  FF_RETURN_IF_ERROR(demuxer_->Rewind());
  for (int32_t i = 0; i <= number; ++i) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(packet));
    if (!more || packet.size != index_.packets[i].size) return false;
  }
  return true;
}

}  // namespace framefeed::internal
