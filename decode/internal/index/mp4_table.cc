#include "framefeed/decode/internal/index/mp4_table.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/io/formats/iso_boxes.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace framefeed::internal {
namespace {

// For fewer, the short cut saves nothing.
constexpr int kLeastSamples = 2048;
constexpr int kSamplesCompared = 64;

using Offsets = std::vector<int32_t>;

// The sample table of the track that FFmpeg made a stream of. Its type is empty if there is none,
// or if fragments may add samples.
Box SampleTableOf(FieldReader& file, const AVStream& stream) {
  const Box movie = FindBox(file, 0, file.size(), "moov");
  Box table;
  for (const Box& track : BoxesIn(file, movie.start, movie.end)) {
    if (track.type == "mvex") return {};
    if (track.type != "trak") continue;
    const Box header = FindBox(file, track.start, track.end, "tkhd");
    const int64_t id_at = header.start + (file.Byte(header.start) == 1 ? 20 : 12);
    if (file.Big(id_at, 4) != stream.id) continue;
    if (!table.type.empty()) return {};
    table = track;
    for (const char* type : {"mdia", "minf", "stbl"})
      table = FindBox(file, table.start, table.end, type);
  }
  return table;
}

// How much later than its decoding each sample is shown. Empty unless the track has `count` samples
// of one description.
absl::StatusOr<Offsets> CompositionOffsets(const Demuxer& demuxer, int64_t count) {
  FieldReader file(demuxer.source());
  const Box table = SampleTableOf(file, demuxer.stream());
  const Box descriptions = FindBox(file, table.start, table.end, "stsd");
  const Box runs = FindBox(file, table.start, table.end, "ctts");
  const bool has_one_description =
      !descriptions.type.empty() && file.Big(descriptions.start + 4, 4) == 1;
  const int64_t run_count = runs.type.empty() ? 0 : file.Big(runs.start + 4, 4);
  if (!file.ok() && !absl::IsDataLoss(file.status())) return file.status();
  if (!file.ok() || !has_one_description || run_count > count) return Offsets();
  if (runs.type.empty()) return Offsets(count);

  // Each run is a number of samples and their offset.
  std::vector<uint8_t> bytes(8 * run_count);
  FF_RETURN_IF_ERROR(
      demuxer.ReadInHeader(runs.start + 8, std::as_writable_bytes(std::span(bytes))).status());
  Offsets offsets(count);
  int64_t filled = 0;
  for (size_t at = 0; at < bytes.size(); at += 8) {
    const int64_t length = AV_RB32(&bytes[at]);
    if (length > count - filled) return Offsets();
    std::fill_n(offsets.begin() + filled, length, static_cast<int32_t>(AV_RB32(&bytes[at + 4])));
    filled += length;
  }
  return filled == count ? offsets : Offsets();
}

// Makes the packets that FFmpeg would, from its list of samples.
class Samples {
 public:
  Samples(AVStream& stream, Offsets offsets) : stream_(stream), offsets_(std::move(offsets)) {}

  const AVIndexEntry& operator[](int number) const {
    return *avformat_index_get_entry(&stream_, number);
  }

  // FFmpeg moves all times of showing alike, by as much as this first packet tells.
  void AlignWith(const AVPacket& first) { shift_ = first.pts - first.dts - offsets_[0]; }

  // Requires a later sample, which tells the duration.
  void Describe(int number, AVPacket& packet) const {
    const AVIndexEntry& sample = (*this)[number];
    packet.pos = sample.pos;
    packet.size = sample.size;
    packet.dts = sample.timestamp;
    packet.pts = sample.timestamp + offsets_[number] + shift_;
    packet.duration = (*this)[number + 1].timestamp - sample.timestamp;
    packet.flags = (sample.flags & AVINDEX_KEYFRAME ? AV_PKT_FLAG_KEY : 0) |
                   (sample.flags & AVINDEX_DISCARD_FRAME ? AV_PKT_FLAG_DISCARD : 0);
  }

  bool Foretells(int number, const AVPacket& real) const {
    AVPacket made = {};
    Describe(number, made);
    return real.side_data_elems == 0 && made.pos == real.pos && made.size == real.size &&
           made.dts == real.dts && made.pts == real.pts && made.duration == real.duration &&
           made.flags == (real.flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD));
  }

  // An edit list that jumps makes FFmpeg repeat, drop and retime samples.
  bool RunStraight() const {
    constexpr int64_t kLatest = int64_t{1} << 60;
    const AVIndexEntry* before = nullptr;
    for (int number = 0; number < std::ssize(offsets_); ++number) {
      const AVIndexEntry& sample = (*this)[number];
      if (sample.size == 0 || sample.timestamp < -kLatest || sample.timestamp > kLatest)
        return false;
      if (before && (sample.pos <= before->pos || sample.timestamp <= before->timestamp))
        return false;
      const bool is_inside =
          number > kSamplesCompared && number < std::ssize(offsets_) - kSamplesCompared;
      if (is_inside && (sample.flags & AVINDEX_DISCARD_FRAME)) return false;
      before = &sample;
    }
    return true;
  }

 private:
  AVStream& stream_;
  Offsets offsets_;
  int64_t shift_ = 0;
};

}  // namespace

absl::StatusOr<PacketLog> ReadMp4Table(Demuxer& demuxer) {
  if (demuxer.stream().nb_frames >= kLeastSamples) {
    FF_ASSIGN_OR_RETURN(std::optional<PacketLog> log, ReadMp4TableAtOnce(demuxer));
    if (log) return *std::move(log);
  }
  return ReadMp4TableByPackets(demuxer);
}

absl::StatusOr<PacketLog> ReadMp4TableByPackets(Demuxer& demuxer) {
  FF_RETURN_IF_ERROR(demuxer.Rewind());
  PacketLog log(demuxer, VideoIndex::Method::kTable);
  for (const PacketPtr packet = NewPacket();;) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer.ReadTableRow(*packet));
    if (!more) return log;
    FF_RETURN_IF_ERROR(log.Add(*packet));
  }
}

absl::StatusOr<std::optional<PacketLog>> ReadMp4TableAtOnce(Demuxer& demuxer) {
  FF_RETURN_IF_ERROR(demuxer.Rewind());
  const int count = avformat_index_get_entries_count(&demuxer.stream());
  if (count != demuxer.stream().nb_frames || count <= 2 * kSamplesCompared ||
      count > limits::kVideoPackets)
    return std::nullopt;
  FF_ASSIGN_OR_RETURN(Offsets offsets, CompositionOffsets(demuxer, count));
  if (offsets.empty()) return std::nullopt;
  Samples samples(demuxer.stream(), std::move(offsets));
  if (!samples.RunStraight()) return std::nullopt;

  const PacketPtr real = NewPacket();
  for (int number = 0; number < kSamplesCompared; ++number) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer.ReadTableRow(*real));
    if (!more) return std::nullopt;
    if (number == 0) samples.AlignWith(*real);
    if (!samples.Foretells(number, *real)) return std::nullopt;
  }
  FF_ASSIGN_OR_RETURN(const std::optional<int> tail,
                      demuxer.SeekToTableRow(count - kSamplesCompared));
  if (!tail) return std::nullopt;
  for (int number = *tail; number < count; ++number) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer.ReadTableRow(*real));
    const bool is_last = number == count - 1;
    if (!more || !(is_last ? real->pos == samples[number].pos : samples.Foretells(number, *real)))
      return std::nullopt;
  }

  PacketLog log(demuxer, VideoIndex::Method::kTable);
  log.Reserve(count);
  AVPacket made = {};
  for (int number = 0; number < count - 1; ++number) {
    samples.Describe(number, made);
    FF_RETURN_IF_ERROR(log.Add(made));
  }
  FF_RETURN_IF_ERROR(log.Add(*real));
  return log;
}

}  // namespace framefeed::internal
