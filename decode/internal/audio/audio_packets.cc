#include "framefeed/decode/internal/audio/audio_packets.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <ranges>
#include <utility>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {
namespace {

class InPlace final : public AudioPackets {
 public:
  InPlace(std::shared_ptr<const ByteSource> source, const AudioTable& table)
      : source_(std::move(source)), table_(table) {}

  absl::StatusOr<bool> Read(AVPacket& packet) override {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    av_packet_unref(&packet);
    if (next_ == table_.rows.size()) return false;
    const auto trim = table_.trims.find(next_);
    const AudioTable::Row row = table_.rows[next_++];
    // A file that is cut short may end within a packet.
    const int64_t present = std::min<int64_t>(row.size, source_->size() - row.position);
    if (present <= 0) return false;
    if (av_new_packet(&packet, static_cast<int>(present)) < 0) return OutOfMemory();
    FF_ASSIGN_OR_RETURN(
        const int64_t count,
        source_->ReadAt(row.position, std::as_writable_bytes(std::span(packet.data, present))));
    packet.pos = row.position;
    packet.pts = packet.dts = row.time;
    packet.duration = row.duration;
    packet.flags = row.flags;
    if (trim != table_.trims.end()) {
      const std::string& note = trim->second;
      std::ranges::copy(
          note, Allocated(av_packet_new_side_data(&packet, AV_PKT_DATA_SKIP_SAMPLES, note.size())));
    }
    return count == present;
  }

  absl::StatusOr<bool> Seek(int64_t time, int64_t) override {
    next_ = RowAt(time);
    return true;
  }

  void WillReadUntil(int64_t time) const override {
    const int64_t start = table_.rows[next_].position;
    const AudioTable::Row last = table_.rows[RowAt(time)];
    if (last.position >= start) source_->WillRead(start, last.position + last.size - start);
  }

 private:
  // The last row that starts by `time`, or else the first.
  int64_t RowAt(int64_t time) const {
    const auto later_rows = std::views::iota(1, static_cast<int>(table_.rows.size()));
    const auto has_started = [&](int row) { return table_.rows[row].time <= time; };
    return std::ranges::partition_point(later_rows, has_started) - later_rows.begin();
  }

  std::shared_ptr<const ByteSource> source_;
  const AudioTable& table_;
  int64_t next_ = 0;
};

class Demuxed final : public AudioPackets {
 public:
  explicit Demuxed(std::unique_ptr<Demuxer> demuxer) : demuxer_(std::move(demuxer)) {}

  absl::StatusOr<bool> Read(AVPacket& packet) override {
    if (read_ahead_.empty()) return demuxer_->Read(packet);
    av_packet_unref(&packet);
    av_packet_move_ref(&packet, read_ahead_.front().get());
    read_ahead_.pop_front();
    return true;
  }

  absl::StatusOr<bool> Seek(int64_t time, int64_t cluster) override {
    const auto lead = std::llround(kClusterLead / av_q2d(demuxer_->stream().time_base));
    if (!demuxer_->SeekToCluster(cluster, time - lead)) return demuxer_->SeekToTimestamp(time);
    // Matroska's times are rounded, so the samples depend a little on the first packet. This finds
    // the one that a seek by time does: the start of the last block that begins by then.
    while (read_ahead_.empty() || read_ahead_.back()->pts <= time) {
      PacketPtr packet = NewPacket();
      FF_ASSIGN_OR_RETURN(const bool more, demuxer_->Read(*packet));
      if (!more) break;
      const bool starts_block = read_ahead_.empty() || packet->pos != read_ahead_.back()->pos;
      if (starts_block && packet->pts <= time) read_ahead_.clear();
      read_ahead_.push_back(std::move(packet));
    }
    return true;
  }

 private:
  std::unique_ptr<Demuxer> demuxer_;
  std::deque<PacketPtr> read_ahead_;
};

}  // namespace

absl::StatusOr<std::optional<AudioTable>> AudioTable::Of(Demuxer& demuxer) {
  if (!demuxer.has_table()) return std::nullopt;
  AudioTable table;
  std::vector<Row> rows;
  for (const PacketPtr packet = NewPacket();;) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer.ReadTableRow(*packet));
    if (!more) break;
    size_t trim_bytes = 0;
    const uint8_t* const trim =
        av_packet_get_side_data(packet.get(), AV_PKT_DATA_SKIP_SAMPLES, &trim_bytes);
    const bool is_plain = packet->pos >= 0 && packet->side_data_elems == (trim ? 1 : 0);
    const bool is_in_order =
        packet->pts == packet->dts && (rows.empty() || packet->pts >= rows.back().time);
    if (!is_plain || !is_in_order || std::ssize(rows) == limits::kVideoPackets) return std::nullopt;
    if (trim) table.trims[std::ssize(rows)].assign(trim, trim + trim_bytes);
    rows.push_back({packet->pos, packet->pts, packet->duration, packet->size, packet->flags});
  }
  if (rows.empty()) return std::nullopt;
  table.rows = decltype(table.rows)(rows);
  return table;
}

std::unique_ptr<AudioPackets> AudioPackets::From(std::shared_ptr<const ByteSource> source,
                                                 const AudioTable& table) {
  return std::make_unique<InPlace>(std::move(source), table);
}

std::unique_ptr<AudioPackets> AudioPackets::From(std::unique_ptr<Demuxer> demuxer) {
  return std::make_unique<Demuxed>(std::move(demuxer));
}

}  // namespace framefeed::internal
