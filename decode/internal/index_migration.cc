#include "framefeed/decode/internal/index_migration.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/frame_times.h"
#include "framefeed/decode/internal/index_builder.h"
#include "framefeed/decode/internal/packet_inspector.h"
#include "framefeed/decode/internal/packet_reader.h"

namespace framefeed::internal {
namespace {

// Version 1 moved all later frames when it repaired a time. Where packets' own timestamps increase,
// there was nothing to repair but the last few frames, which come out of a decoder without any.
bool HasTrueTimes(const VideoIndex& index) {
  const std::vector<VideoIndex::Packet> packets = index.packets.Unpacked();
  return std::ranges::adjacent_find(packets, std::greater_equal(),
                                    &VideoIndex::Packet::seek_time) == packets.end();
}

// Whether version 2 may have got the index wrong.
bool MayBeOutdated(const VideoIndex& index, const Demuxer& demuxer) {
  // Reading a table again costs no more than checking it.
  if (index.method == VideoIndex::Method::kTable) return true;
  // B-frames that an MPEG-4 header does not announce were taken for ordinary ones.
  if (PacketInspector(*demuxer.stream().codecpar).sequence().low_delay && index.may_skip &&
      (index.reorder_depth > 0 || index.frames.size() != index.packets.size())) {
    return true;
  }
  if (index.method == VideoIndex::Method::kScan) return false;
  // Bare streams had false times, and edit lists that jump had frames that were falsely lost.
  const std::vector<VideoIndex::Frame> frames = index.frames.Unpacked();
  return demuxer.is_bare() || std::ranges::any_of(frames, &VideoIndex::Frame::lost);
}

bool MaySuffice(const VideoIndex& index, AVCodecID codec) {
  // A packet without a frame may be a zeroed one, which version 1 did not count.
  if (index.frames.size() != index.packets.size()) return false;
  if (index.method == VideoIndex::Method::kScan) return true;
  // Of other codecs, only decoding shows the colour tags.
  return KeepsHeaders(codec) && HasTrueTimes(index);
}

}  // namespace

absl::StatusOr<std::optional<VideoIndex>> MigrateIndex(VideoIndex index, uint32_t version,
                                                       std::shared_ptr<const ByteSource> source,
                                                       Demuxer& demuxer) {
  const AVStream& stream = demuxer.stream();
  const AVCodecID codec = stream.codecpar->codec_id;
  if (MayBeOutdated(index, demuxer)) return std::nullopt;
  if (version == 2) return index;
  if (!MaySuffice(index, codec)) return std::nullopt;

  PacketReader packets(std::move(source), index, stream.index, nullptr);
  PacketInspector inspector(*stream.codecpar);
  const PacketPtr packet = NewPacket();
  FF_ASSIGN_OR_RETURN(const bool has_first, packets.Read(0, *packet));
  const uint64_t first_headers = inspector.Inspect(BytesOf(*packet)).headers;
  if (!has_first || !DescribePicture(stream, *packet, index)) return std::nullopt;
  // Version 1 has no list of header changes, so it must need none.
  for (size_t i = 1; i < index.entries.size() && KeepsHeaders(codec); ++i) {
    FF_RETURN_IF_ERROR(packets.Read(index.entries[i].packet, *packet).status());
    if (inspector.Inspect(BytesOf(*packet)).headers != first_headers) return std::nullopt;
  }
  std::vector<VideoIndex::Frame> frames = index.frames.Unpacked();
  SettleTimes(frames, /*nominal_duration=*/0, index);
  index.frames = VideoIndex::Frames(frames);
  return index;
}

}  // namespace framefeed::internal
