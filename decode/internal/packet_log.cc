#include "framefeed/decode/internal/packet_log.h"

#include <algorithm>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

// Times beyond these are damage. The bounds also keep sums from overflowing.
constexpr int64_t kLongestDuration = int64_t{1} << 36;
constexpr int64_t kLatestTime = int64_t{1} << 60;

int64_t UsualDuration(const AVStream& stream) {
  AVRational rate = stream.avg_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) rate = stream.r_frame_rate;
  if (rate.num <= 0 || rate.den <= 0) return 0;
  return std::clamp<int64_t>(av_rescale_q(1, av_inv_q(rate), stream.time_base), 0,
                             kLongestDuration);
}

}  // namespace

PacketLog::PacketLog(const Demuxer& demuxer, VideoIndex::Method method)
    : index{.method = method, .in_place = demuxer.has_table()},
      usual_duration_(UsualDuration(demuxer.stream())) {}

absl::Status PacketLog::Add(const AVPacket& packet) {
  if (std::ssize(rows) == limits::kVideoPackets) {
    return LimitExceeded("it has more than the limit of ", limits::kVideoPackets, " packets");
  }
  index.in_place = index.in_place && packet.side_data_elems == 0 && packet.pos >= 0;
  // After a seek, a demuxer's packet is recognised by being the first at its position.
  const bool findable =
      index.in_place || rows.empty() || packet.pos > index.packets.back().position;
  rows.push_back({.pts = packet.pts,
                  .duration = packet.duration,
                  .is_entry = (packet.flags & AV_PKT_FLAG_KEY) != 0 && findable,
                  .shown = (packet.flags & AV_PKT_FLAG_DISCARD) == 0});
  index.packets.push_back({.position = packet.pos,
                           .seek_time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts,
                           .size = packet.size});
  return absl::OkStatus();
}

void PacketLog::Finish() {
  std::vector<VideoIndex::Frame>& frames = index.frames;
  for (auto frame = static_cast<int32_t>(frames.size()); frame-- > 0;) {
    index.packets[frames[frame].packet].frame = frame;
  }
  const bool by_time = index.method != VideoIndex::Method::kDecode;
  index.entries = {{0, 0}};
  for (int32_t i = 1; i < std::ssize(rows); ++i) {
    VideoIndex::Packet& packet = index.packets[i];
    const VideoIndex::Entry last = index.entries.back();
    if (rows[i].is_entry && by_time) {
      const auto first =
          std::ranges::lower_bound(frames, rows[i].pts, {}, &VideoIndex::Frame::time);
      index.entries.push_back({i, static_cast<int32_t>(first - frames.begin())});
    } else if (rows[i].is_entry && packet.frame >= 0) {
      index.entries.push_back({i, packet.frame});
    } else {
      packet.leading = by_time ? rows[i].pts < rows[last.packet].pts
                               : packet.frame >= 0 && packet.frame < last.first_frame;
    }
  }
  RepairTimes();
}

// A frame without a usable time follows the one before it by that one's duration.
void PacketLog::RepairTimes() {
  std::vector<VideoIndex::Frame>& frames = index.frames;
  const auto usable = [](int64_t time) { return time > -kLatestTime && time < kLatestTime; };
  index.origin = usable(frames[0].time) ? frames[0].time : 0;
  frames[0].time = 0;
  int64_t step = std::max<int64_t>(usual_duration_, 1);
  for (size_t i = 0; i < frames.size(); ++i) {
    VideoIndex::Frame& frame = frames[i];
    const bool has_duration = frame.duration > 0 && frame.duration < kLongestDuration;
    if (i + 1 < frames.size()) {
      int64_t& next = frames[i + 1].time;
      const bool later = usable(next) && next - index.origin > frame.time;
      next = later ? next - index.origin : frame.time + (has_duration ? frame.duration : step);
      step = std::min(next - frame.time, kLongestDuration);
    }
    if (!has_duration) frame.duration = step;
  }
}

}  // namespace framefeed::internal
