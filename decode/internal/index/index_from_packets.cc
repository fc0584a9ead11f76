#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/internal/ffmpeg/decoder.h"
#include "framefeed/decode/internal/ffmpeg/video_stream.h"
#include "framefeed/decode/internal/index/index_builder.h"
#include "framefeed/decode/internal/index/mp4_table.h"
#include "framefeed/decode/internal/index/packet_checker.h"
#include "framefeed/decode/internal/index/packet_log.h"
#include "framefeed/decode/internal/index/packet_outline.h"
#include "framefeed/decode/internal/index/packet_reader.h"
#include "framefeed/io/location.h"

namespace framefeed::internal {
namespace {

using MaybeIndex = absl::StatusOr<std::optional<VideoIndex>>;

// Enough to see whole groups of reordered pictures.
constexpr int32_t kPacketsChecked = 12;
// No decoder holds back more frames.
constexpr int kDeepestReordering = 16;
// A look at all packets of such a file costs little beside decoding a clip, and a remote one has
// come whole with the first request.
constexpr int64_t kSmallFileBytes = 256 << 10;

// Whether the packet is trusted. The first sound entry also gives the index its size.
bool CheckPacket(const Demuxer& demuxer, PacketChecker& checker, AVPacket& packet, int32_t number,
                 PacketLog& log) {
  const PacketChecker::Verdict verdict = checker.Check(packet);
  if (!verdict.trusted) return false;
  PacketLog::Row& row = log.rows[number];
  row.shown = row.shown && verdict.shows_frame;
  row.is_entry = row.is_entry && verdict.is_entry;
  log.NoteHeaders(number, verdict.facts);
  if (log.index.coded_size.width > 0 || verdict.facts.entry == PacketFacts::Entry::kNo) return true;

  const Size parsed = log.index.coded_size = checker.coded_size();
  log.index.x264_build = checker.x264_build();
  // A decoder may take a container's smaller size for a crop.
  const AVCodecParameters& stated = *demuxer.stream().codecpar;
  const bool may_crop =
      stated.width > 0 && (stated.width < parsed.width || stated.height < parsed.height);
  if (parsed.width == 0 || may_crop || verdict.facts.states_orientation)
    DescribePicture(demuxer.stream(), packet, log.index);
  return true;
}

// Makes a frame of each shown packet, in order of time.
bool SortIntoFrames(PacketLog& log) {
  std::vector<VideoIndex::Frame>& frames = log.frames;
  frames.reserve(log.rows.size());
  for (int32_t i = 0; i < std::ssize(log.rows); ++i) {
    const PacketLog::Row& row = log.rows[i];
    if (!row.shown) continue;
    // Pictures that lead the first key frame may or may not decode.
    if (row.pts == AV_NOPTS_VALUE || row.pts < log.rows[0].pts) return false;
    // Packets are nearly in order, so each frame goes straight to its place among the last few.
    frames.emplace_back();
    auto place = frames.end() - 1;
    int held_back = 0;
    for (; place != frames.begin() && place[-1].time > row.pts && held_back < kDeepestReordering;
         --place, ++held_back)
      *place = place[-1];
    *place = {.time = row.pts, .duration = row.duration, .packet = i};
    log.index.reorder_depth = std::max(log.index.reorder_depth, held_back);
  }
  if (log.index.reorder_depth == kDeepestReordering)
    std::ranges::sort(frames, {}, &VideoIndex::Frame::time);
  // At a jump, a decoder may hold back, drop or reorder frames in ways that only decoding shows.
  if (log.index.reorder_depth > 0 && log.HasSeveralEdits()) return false;
  return !frames.empty() && log.index.coded_size.width > 0 &&
         std::ranges::adjacent_find(frames, {}, &VideoIndex::Frame::time) == frames.end();
}

// Keeps as many frames as have a packet that starts within the file. Their numbers stay those of
// the whole video, so the last few may be lost.
bool DropFramesPastTheEnd(PacketLog& log, int64_t file_size) {
  log.frames.resize(std::ranges::count_if(log.frames, [&](const VideoIndex::Frame& frame) {
    return log.packets[frame.packet].position < file_size;
  }));
  return !log.frames.empty();
}

// Checks the first packets as a scan would, and the second key packet.
absl::StatusOr<bool> SpotCheck(const Demuxer& demuxer, PacketChecker& checker, PacketLog& log) {
  const PacketPtr packet = NewPacket();
  const auto count = static_cast<int32_t>(log.rows.size());
  int32_t number = 0;
  for (; number < std::min(count, kPacketsChecked); ++number) {
    FF_ASSIGN_OR_RETURN(const bool whole,
                        ReadInPlace(demuxer.source(), log.packets[number], *packet));
    if (!whole) return number > 0;
    const PacketLog::Row& row = log.rows[number];
    packet->pts = row.pts;
    packet->flags = (row.is_entry ? AV_PKT_FLAG_KEY : 0) | (row.shown ? 0 : AV_PKT_FLAG_DISCARD);
    if (!CheckPacket(demuxer, checker, *packet, number, log)) return false;
  }
  while (number < count && !log.rows[number].is_entry) ++number;
  if (number == count) return true;
  FF_ASSIGN_OR_RETURN(const bool whole,
                      ReadInPlace(demuxer.source(), log.packets[number], *packet));
  if (!whole) return true;
  const PacketFacts facts = checker.inspector().Inspect(BytesOf(*packet));
  return facts.malformed || (facts.entry != PacketFacts::Entry::kNo && !facts.irregular &&
                             facts.headers == log.rows[0].headers);
}

// Whether a packet needs more than a table holds. Key packets must all bring the same headers, or
// all bring none. Otherwise what a decoder needs may lie in any packet, and the stream may be of
// another kind from there on.
bool NeedsScan(const PacketLog& log, int64_t number, const PacketFacts& facts) {
  if (facts.irregular || (facts.ends_sequence && number + 1 < std::ssize(log.rows))) return true;
  if (log.rows[number].is_entry && facts.shown_pictures > 0)
    return facts.headers != log.rows[0].headers;
  return facts.changes_headers;
}

// Looks for changes of headers and for splices: in every packet of a small file, and at the key
// packets of a larger one.
absl::StatusOr<bool> RunsUnchanged(const Demuxer& demuxer, const PacketLog& log) {
  const AVCodecParameters& codec = *demuxer.stream().codecpar;
  const auto& changes = log.index.header_changes;
  if (!changes.empty() && changes.back().packet > 0) return false;
  const bool small = demuxer.source().size() <= kSmallFileBytes;
  // Each look at a remote file would cost a request, so there the second key speaks for the rest.
  if (!KeepsHeaders(codec.codec_id) || (!small && IsUrl(demuxer.source().name()))) return true;
  std::shared_ptr<const ByteSource> copy;
  if (small) {
    FF_ASSIGN_OR_RETURN(std::string bytes, ReadWhole(demuxer.source(), kSmallFileBytes));
    copy = MemorySource(demuxer.source().name(), std::move(bytes));
  }
  const ByteSource& source = small ? *copy : demuxer.source();
  PacketInspector inspector(codec);
  const int64_t count = std::ssize(log.rows);
  for (int64_t number = 0; number < count; ++number) {
    // HEVC marks a splice at the end of the packet before a key.
    const bool may_end_sequence =
        codec.codec_id == AV_CODEC_ID_HEVC && number + 1 < count && log.rows[number + 1].is_entry;
    const Outline extent = small || may_end_sequence ? Outline::kWhole : Outline::kUpToPicture;
    if (extent != Outline::kWhole && !log.rows[number].is_entry) continue;
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const auto facts,
                        InspectOutline(source, log.packets[number], extent, inspector));
    if (facts && number > 0 && NeedsScan(log, number, *facts)) return false;
  }
  return true;
}

// Whether a packet is too small to be sure, unread, that it shows a picture.
bool HasPlaceholders(const PacketLog& log, AVCodecID codec) {
  return codec == AV_CODEC_ID_MPEG4 && std::ranges::any_of(log.packets, [](const auto& packet) {
           return packet.size <= kMpeg4PlaceholderBytes;
         });
}

}  // namespace

bool DescribePicture(const AVStream& stream, AVPacket& entry, VideoIndex& index) {
  absl::StatusOr<Decoder> decoder = Decoder::Open(*stream.codecpar, stream.time_base, 1);
  entry.flags &= ~AV_PKT_FLAG_DISCARD;
  if (!decoder.ok() || !decoder->Send(entry, 0)) return false;
  decoder->Drain();
  const FramePtr frame = NewFrame();
  if (decoder->Receive(*frame) != Decoder::Output::kFrame) return false;
  index.coded_size = {frame->height, frame->width};
  index.orientation = OrientationOf(*frame);
  return true;
}

MaybeIndex IndexFromTable(Demuxer& demuxer) {
  const AVCodecID codec = demuxer.stream().codecpar->codec_id;
  // VP8 hides pictures in packets of their own.
  if (!demuxer.has_table() || codec == AV_CODEC_ID_VP8) return std::nullopt;
  FF_ASSIGN_OR_RETURN(PacketLog log, ReadMp4Table(demuxer));
  if (!log.index.in_place || HasPlaceholders(log, codec)) return std::nullopt;
  PacketChecker checker(*demuxer.stream().codecpar);
  FF_ASSIGN_OR_RETURN(const bool trusted, SpotCheck(demuxer, checker, log));
  if (!trusted || !SortIntoFrames(log)) return std::nullopt;
  FF_ASSIGN_OR_RETURN(const bool unchanged, RunsUnchanged(demuxer, log));
  if (!unchanged) return std::nullopt;
  log.index.header_changes.clear();
  log.index.key_headers = log.rows[0].headers;
  // A table without reordering for a stream with it was written from a stream without times.
  const SequenceFacts& sequence = checker.inspector().sequence();
  const bool all_entries = std::ranges::all_of(log.rows, &PacketLog::Row::is_entry);
  const bool misordered =
      log.index.reorder_depth == 0 ? sequence.reorders && !all_entries : sequence.low_delay;
  if (sequence.interlaced || misordered || !DropFramesPastTheEnd(log, demuxer.source().size())) {
    return std::nullopt;
  }
  return std::move(log).Finish();
}

MaybeIndex IndexFromScan(Demuxer& demuxer) {
  FF_RETURN_IF_ERROR(demuxer.Rewind());
  PacketLog log(demuxer, VideoIndex::Method::kScan);
  PacketChecker checker(*demuxer.stream().codecpar);
  const PacketPtr packet = NewPacket();
  for (int32_t number = 0;; ++number) {
    FF_ASSIGN_OR_RETURN(const bool more, demuxer.Read(*packet));
    if (!more) break;
    FF_RETURN_IF_ERROR(log.Add(*packet));
    if (!CheckPacket(demuxer, checker, *packet, number, log)) return std::nullopt;
  }
  if (!SortIntoFrames(log)) return std::nullopt;
  return std::move(log).Finish();
}

}  // namespace framefeed::internal
