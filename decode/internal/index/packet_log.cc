#include "framefeed/decode/internal/index/packet_log.h"

#include <algorithm>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/internal/index/frame_times.h"

namespace framefeed::internal {
namespace {

int64_t NominalDuration(const AVStream& stream) {
  AVRational rate = stream.avg_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) rate = stream.r_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) return 0;
  return av_rescale_q(1, av_inv_q(rate), stream.time_base);
}

}  // namespace

PacketLog::PacketLog(const Demuxer& demuxer, VideoIndex::Method method)
    : index{.method = method, .in_place = demuxer.has_table()},
      demuxer_(demuxer),
      nominal_duration_(NominalDuration(demuxer.stream())) {}

absl::Status PacketLog::Add(const AVPacket& packet) {
  if (std::ssize(rows) == limits::kVideoPackets) {
    return LimitExceeded("it has more than the limit of ", limits::kVideoPackets, " packets");
  }
  index.in_place = index.in_place && packet.side_data_elems == 0 && packet.pos >= 0;
  // After a seek, a demuxer's packet is recognised by being the first at its position.
  const bool findable = index.in_place || rows.empty() || packet.pos > packets.back().position;
  const bool is_entry = (packet.flags & AV_PKT_FLAG_KEY) != 0 && findable;
  rows.push_back({.pts = packet.pts,
                  .duration = packet.duration,
                  .cluster = is_entry ? demuxer_.ClusterOf(packet) : 0,
                  .is_entry = is_entry,
                  .shown = (packet.flags & AV_PKT_FLAG_DISCARD) == 0,
                  .discarded = (packet.flags & AV_PKT_FLAG_DISCARD) != 0});
  packets.push_back({.position = packet.pos,
                     .seek_time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts,
                     .size = packet.size});
  return absl::OkStatus();
}

void PacketLog::NoteHeaders(int32_t packet, const PacketFacts& facts) {
  rows[packet].headers = facts.headers;
  if (facts.changes_headers) index.header_changes.push_back({packet, facts.headers});
}

bool PacketLog::HasSeveralEdits() const {
  int64_t first = INT64_MAX;
  int64_t last = INT64_MIN;
  for (const Row& row : rows) {
    if (row.discarded) continue;
    first = std::min(first, row.pts);
    last = std::max(last, row.pts);
  }
  return std::ranges::any_of(
      rows, [&](const Row& row) { return row.discarded && row.pts >= first && row.pts <= last; });
}

VideoIndex PacketLog::Finish() && {
  for (auto frame = static_cast<int32_t>(frames.size()); frame-- > 0;) {
    packets[frames[frame].packet].frame = frame;
  }
  const bool by_time = index.method != VideoIndex::Method::kDecode;
  index.entries = {{0, 0, rows[0].cluster}};
  for (int32_t i = 1; i < std::ssize(rows); ++i) {
    VideoIndex::Packet& packet = packets[i];
    const VideoIndex::Entry last = index.entries.back();
    if (rows[i].is_entry && by_time) {
      const auto first =
          std::ranges::lower_bound(frames, rows[i].pts, {}, &VideoIndex::Frame::time);
      index.entries.push_back({i, static_cast<int32_t>(first - frames.begin()), rows[i].cluster});
    } else if (rows[i].is_entry && packet.frame >= 0) {
      index.entries.push_back({i, packet.frame, rows[i].cluster});
    } else {
      packet.leading = by_time ? rows[i].pts < rows[last.packet].pts
                               : packet.frame >= 0 && packet.frame < last.first_frame;
    }
  }
  // Streams that repeat one set of headers with every entry need no reminder of it.
  const auto& changes = index.header_changes;
  const auto repeats_them = [&](const VideoIndex::Entry& entry) {
    return rows[entry.packet].headers == changes[0].headers;
  };
  if (changes.size() == 1 && std::ranges::all_of(index.entries, repeats_them))
    index.header_changes.clear();
  SettleTimes(frames, nominal_duration_, index);
  if (index.in_place) {
    for (VideoIndex::Packet& packet : packets) packet.seek_time = 0;
  }
  index.packets = VideoIndex::Packets(packets);
  index.frames = VideoIndex::Frames(frames);
  index.entries.shrink_to_fit();
  return std::move(index);
}

}  // namespace framefeed::internal
